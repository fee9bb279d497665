#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# install.sh [PREFIX]: installs the patched rdma-core beside the system's.
# Nothing is written outside PREFIX, or outside DESTDIR/PREFIX if that is set.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=packages.sh
. "$TOP/buildlib/packages.sh"

[[ $# -le 1 && ${1-/} == [!-]* ]] ||
	die "usage: ./build.sh install [PREFIX]" "The default is /opt/rdma-hostinfo."
prefix=$(realpath -ms "${1:-/opt/rdma-hostinfo}")
target=${DESTDIR:-}$prefix

[[ $prefix =~ ^[[:alnum:]/._+@-]+$ ]] ||
	die "'$prefix' cannot stand in a RUNPATH, in PATH and in a unit file." \
		"Choose a prefix made of letters, digits and / . _ + @ -"
case $(realpath -m "$prefix") in
/ | /usr | /usr/local)
	die "in $prefix these libraries would take the place of the system's." \
		"Choose a directory of its own, or use ./build.sh deb to replace them."
	;;
esac
existing=$target
until [[ -e $existing ]]; do existing=$(dirname "$existing"); done
[[ -d $existing ]] || die "$existing is not a directory." "Choose another prefix."
[[ -w $existing ]] || die "you cannot write to $existing." \
	"Run: sudo install -d -o $(id -un) $target"

need_packages "${CORE_PACKAGES[@]}" "${TOOL_PACKAGES[@]}"
choose_base
dir=$BUILD/install
mkdir -p "$dir"
exec 9>"$dir/lock"
flock 9
"$TOP/buildlib/prepare.sh" "$dir/tree"

# CMake caches paths that it derives from the prefix.
[[ $(cat "$dir/prefix" 2>/dev/null) == "$prefix" ]] || rm -rf "$dir/out"
echo "$prefix" >"$dir/prefix"

# Left alone, etc and var would go to /etc/opt and /var/opt, and sysusers.d to
# /usr/lib. Nothing is installed in /run: it is where librdmacm finds ibacm.
say "Building for $prefix"
quietly "$dir/cmake.log" cmake -G Ninja -S "$dir/tree" -B "$dir/out" \
	-DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
	-DCMAKE_INSTALL_SYSCONFDIR="$prefix/etc" -DCMAKE_INSTALL_LOCALSTATEDIR="$prefix/var" \
	-DSYSUSERS_DIR="$prefix/lib/sysusers.d" -DCMAKE_INSTALL_RUNDIR=/run \
	-DCMAKE_INSTALL_RPATH="$prefix/lib" -DNO_PYVERBS=1 -DPYTHON_EXECUTABLE="$PYTHON"
quietly "$dir/ninja.log" ninja -C "$dir/out"

umask 022
quietly "$dir/install.log" cmake --install "$dir/out"
install_attach "$target"
sed "s|@PREFIX@|$prefix|" "$TOP/packaging/env.sh" >"$target/env.sh"
say "Installed in $target. To use it in this shell: . $prefix/env.sh"
