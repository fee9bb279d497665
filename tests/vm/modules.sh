# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Modules that Debian does not build, for a guest test that has sourced host.sh.

# modules_download KERNEL DIR: their source, of the same build as the kernel.
modules_download() {
	local source suite version

	source=linux-source-$(series_of "$KERNEL_RELEASE")
	for suite in ${KERNEL_SUITES[$1]}; do
		version=$(kernel_field "$suite" "linux-headers-$KERNEL_RELEASE" Version 2>/dev/null) && break
	done
	debian_unpack "$suite" "$2/root" "$source=$version" ||
		die "Debian no longer has the source of Linux $KERNEL_RELEASE." "Remove $CACHE/linux-$1."
	xz -dc -T0 "$2/root/usr/src/$source.tar.xz" | tar -x -C "$2" --no-same-owner \
		--wildcards --no-wildcards-match-slash \
		--transform='s,.*/\(netdevsim\|siw\)\(/\|$\),\1\2,' '*/drivers/net/netdevsim' '*/drivers/infiniband/sw/siw'
	rm -r "$2/root"
}

# modules_build KERNEL: leaves $WORK/KERNEL-modules/NAME/NAME.ko.
modules_build() {
	local name dir=$WORK/$1-modules

	need_kernel "$1"
	cached "$CACHE/modules-$KERNEL_RELEASE" modules_download "$1"
	mkdir "$dir"
	cp -r "$CACHE/modules-$KERNEL_RELEASE"/{netdevsim,siw} "$TOP/tests/vm/statnet" "$dir"
	for name in netdevsim siw statnet; do
		quietly "$dir/$name.log" kernel_make "$KERNEL_HEADERS" "$dir/$name" CONFIG_NETDEVSIM=m CONFIG_RDMA_SIW=m
	done
}
