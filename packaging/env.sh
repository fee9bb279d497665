# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Source this to put this rdma-core ahead of the system's, for this shell and
# the programs that it starts.
RDMA_HOSTINFO_PREFIX=@PREFIX@

case :${LD_LIBRARY_PATH:-}: in
":$RDMA_HOSTINFO_PREFIX/lib:"*) ;;
*) export LD_LIBRARY_PATH="$RDMA_HOSTINFO_PREFIX/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" ;;
esac
case :$PATH: in
":$RDMA_HOSTINFO_PREFIX/bin:"*) ;;
*)
	export PATH="$RDMA_HOSTINFO_PREFIX/bin:$RDMA_HOSTINFO_PREFIX/sbin:$PATH"
	export PKG_CONFIG_PATH="$RDMA_HOSTINFO_PREFIX/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
	# An empty entry stands for the system's pages.
	export MANPATH="$RDMA_HOSTINFO_PREFIX/share/man:${MANPATH:-}"
	export XDG_DATA_DIRS="$RDMA_HOSTINFO_PREFIX/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}"
	;;
esac
