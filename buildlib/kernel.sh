# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Debian's kernels, unpacked into the cache and never installed.
# shellcheck source=debian.sh
. "$TOP/buildlib/debian.sh"

# Each kernel comes from the first of its suites that the mirror has. Nodes run
# a security suite's, which is ahead of the main one.
declare -A KERNEL_SUITES=(
	[5.10]="bullseye-security bullseye"
	[6.1]="bookworm-security bookworm"
	[6.12]="bookworm-backports trixie-security trixie"
	[newest]=trixie-backports
)
ALL_KERNELS=(5.10 6.1 6.12 newest)
# shellcheck disable=SC2034 # the ones that every guest test boots
KERNELS=(6.1 6.12)
EFA_DIR=drivers/infiniband/hw/efa

# series_of RELEASE: 6.12 for 6.12.95+deb12-amd64.
series_of() { grep -oE '^[0-9]+\.[0-9]+' <<<"$1"; }

# kernel_unpack_source TARBALL DIR: the driver and checkpatch, of 1.4 GB in all.
kernel_unpack_source() {
	mkdir -p "$2"
	xz -dc -T0 "$1" | tar -x -C "$2" --strip-components=1 --no-same-owner \
		--wildcards --no-wildcards-match-slash "*/$EFA_DIR" '*/Makefile' \
		'*/scripts/'{checkpatch.pl,const_structs.checkpatch,spelling.txt}
}

# kernel_field SUITE PACKAGE FIELD
kernel_field() { debian_apt deb "$1" apt-cache show --no-all-versions "$2" | sed -n "s/^$3: //p"; }

# kernel_dependency SUITE PACKAGE REGEX: its dependencies whose names match.
kernel_dependency() {
	kernel_field "$1" "$2" Depends | tr ',|' '\n' | awk '{ print $1 }' | grep -E "$3"
}

# kernel_download KERNEL DIR: everything at once, so that it is all one build.
kernel_download() {
	local dir=$2 suite image release source parts

	for suite in ${KERNEL_SUITES[$1]}; do
		image=$(kernel_dependency "$suite" linux-image-amd64 "^linux-image-${1/newest/[0-9]+}\.") && break
	done
	[[ -n $image ]] || die "cannot find Linux $1 in Debian." \
		"Check that this machine's Debian mirror carries, for amd64, one of: ${KERNEL_SUITES[$1]}"
	release=${image#linux-image-}
	source=linux-source-$(series_of "$release")
	# A suite's newest source can be ahead of its image. From 7.0 the image is in parts.
	mapfile -t parts < <(
		echo "$source=$(kernel_field "$suite" "linux-headers-$release" Version)"
		kernel_dependency "$suite" "linux-headers-$release" '^linux-(headers|kbuild)-'
		kernel_dependency "$suite" "$image" '^linux-(base|binary|modules)-'
	)

	say "Downloading Linux $release from Debian $suite (about 250 MB, once)"
	debian_unpack "$suite" "$dir/root" "$image" "linux-headers-$release" "${parts[@]}" ||
		die "cannot download Linux $release from Debian $suite." "Check this machine's Debian mirror."
	kernel_unpack_source "$dir/root/usr/src/$source.tar.xz" "$dir/source"
	rm "$dir"/root/usr/src/*.xz

	# Later packages keep these under /usr.
	mkdir -p "$dir/root/boot"
	[[ -e $dir/root/lib ]] || ln -s usr/lib "$dir/root/lib"
	[[ -e $dir/root/boot/vmlinuz-$release ]] ||
		ln -sf "../lib/modules/$release/vmlinuz" "$dir/root/boot/vmlinuz-$release"
	depmod -b "$dir/root" "$release"
	echo "$release" >"$dir/release"
	echo "${suite%-*}" >"$dir/suite"
}

# need_kernel KERNEL: fetches it unless it is cached, and sets
#   KERNEL_RELEASE  what uname -r prints
#   KERNEL_ROOT     boot/ and lib/modules/
#   KERNEL_HEADERS  the directory to build modules against
#   KERNEL_SOURCE   the top of a source tree that holds little but $EFA_DIR
# shellcheck disable=SC2034
need_kernel() {
	local dir=$CACHE/linux-$1

	[[ -n ${KERNEL_SUITES[$1]:-} ]] ||
		die "'$1' is not one of the Debian kernels that can be fetched." \
			"Choose one of: ${ALL_KERNELS[*]}"
	[[ -d $dir ]] || need_packages debian-archive-keyring kmod xz-utils
	cached "$dir" kernel_download "$1"
	KERNEL_RELEASE=$(<"$dir/release")
	KERNEL_ROOT=$dir/root
	KERNEL_HEADERS=$dir/root/usr/src/linux-headers-$KERNEL_RELEASE
	KERNEL_SOURCE=$dir/source
}

# toolchain_download SUITE COMPILER DIR: all that kbuild runs, from that suite.
toolchain_download() {
	local packages

	say "Downloading $2 from Debian $1 (about 100 MB, once)"
	mapfile -t packages < <(debian_closure "$1" /dev/null "$2" bash coreutils dash diffutils \
		findutils grep make mawk pahole sed libssl3t64)
	debian_unpack "$1" "$3" "${packages[@]}" || die "cannot download $2 from Debian $1."
	ln -s mawk "$3/usr/bin/awk"
	mkdir -p "$3"/usr/{local,src}
}

# with_toolchain SUITE COMPILER COMMAND...: runs it with that suite's /usr, for
# a kernel whose compiler and build tools are newer than this machine.
with_toolchain() {
	local dir=$CACHE/toolchain-$1-$2

	unshare --map-root-user --mount true ||
		die "this kernel needs $2, which runs here only in a mount namespace." \
			"Allow user namespaces, or build on Debian $1."
	cached "$dir" toolchain_download "$1" "$2"
	# shellcheck disable=SC2016 # for the inner shell
	unshare --map-root-user --mount sh -ec '
		for kept in local src; do mount --rbind "/usr/$kept" "$0/usr/$kept"; done
		mount --rbind "$0/usr" /usr
		PATH=/usr/bin LC_ALL=C exec "$@"' "$dir" "${@:3}"
}

# kernel_make HEADERS DIR [MAKE_ARGUMENT...]: builds the module in DIR.
kernel_make() {
	# Headers come without the vmlinux that BTF needs.
	local make=(make -j"$(nproc)" M="$2" CONFIG_DEBUG_INFO_BTF_MODULES= "${@:3}" modules) gcc

	if [[ $1 != "$CACHE"/* ]]; then
		"${make[@]}" -C "$1"
		return
	fi
	# Debian's Makefile names /usr/src, where unpacked headers are not.
	make+=(-C "${1%-amd64}-common" O="$1")
	# Debian 12 and 13 both have gcc 12, which also builds for older kernels.
	gcc=$(sed -n 's/^CONFIG_GCC_VERSION=\(.*\)....$/\1/p' "$1/.config")
	gcc=gcc-$((gcc > 12 ? gcc : 12))
	make+=(CC="$gcc")
	[[ $gcc != gcc-12 ]] || need_packages gcc-12
	if [[ $gcc == gcc-12 ]] || command -v "$gcc" >/dev/null; then
		"${make[@]}"
	else
		with_toolchain "$(<"${1%/root/usr/src/*}/suite")" "$gcc" "${make[@]}"
	fi
}
