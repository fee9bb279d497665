# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Debian's kernels, unpacked into the cache and never installed.
# shellcheck source=debian.sh
. "$TOP/buildlib/debian.sh"

# The kernels that patches/linux/ has hooks for, and where Debian keeps them.
declare -A KERNEL_SUITES=([6.1]=bookworm [6.12]=bookworm-backports)
mapfile -t KERNELS < <(printf '%s\n' "${!KERNEL_SUITES[@]}" | sort -V)
EFA_DIR=drivers/infiniband/hw/efa

# kernel_unpack_source TARBALL DIR: the driver and checkpatch, of 1.4 GB in all.
kernel_unpack_source() {
	mkdir -p "$2"
	xz -dc -T0 "$1" | tar -x -C "$2" --strip-components=1 --no-same-owner \
		--wildcards --no-wildcards-match-slash "*/$EFA_DIR" '*/Makefile' \
		'*/scripts/'{checkpatch.pl,const_structs.checkpatch,spelling.txt}
}

# kernel_dependency SUITE PACKAGE REGEX: its dependencies whose names match.
kernel_dependency() {
	debian_apt deb "$1" apt-cache show --no-all-versions "$2" |
		sed -n 's/^Depends: //p' | tr ',|' '\n' | awk '{ print $1 }' | grep -E "$3"
}

# kernel_download KERNEL DIR: everything at once, so that it is all one build.
kernel_download() {
	local suite=${KERNEL_SUITES[$1]} dir=$2 image headers parts deb
	local advice="Check that this machine's Debian mirror carries $suite for amd64."

	say "Downloading Linux $1 from Debian $suite (about 250 MB, once)"
	image=$(kernel_dependency "$suite" linux-image-amd64 "^linux-image-$1\.") ||
		die "cannot find Linux $1 in Debian $suite." "$advice"
	headers=${image/image/headers}
	mapfile -t parts < <(kernel_dependency "$suite" "$headers" '^linux-(headers|kbuild)-')
	mkdir -p "$dir/debs"
	(cd "$dir/debs" && debian_apt deb "$suite" apt-get -qq download \
		"$image" "$headers" "${parts[@]}" "linux-source-$1" >&2) ||
		die "cannot download Linux $1 from Debian $suite." "$advice"

	say "Unpacking Linux $1"
	for deb in "$dir"/debs/*.deb; do
		dpkg-deb -x "$deb" "$dir/root"
	done
	kernel_unpack_source "$dir/root/usr/src/linux-source-$1.tar.xz" "$dir/source"
	rm -r "$dir/debs" "$dir"/root/usr/src/*.xz
	depmod -b "$dir/root" "${image#linux-image-}"
	echo "${image#linux-image-}" >"$dir/release"
	chmod -R a+rX "$dir"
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
		die "Linux $1 is not a supported kernel." "Choose one of: ${KERNELS[*]}"
	if [[ ! -d $dir ]]; then
		need_packages debian-archive-keyring kmod xz-utils
		mkdir -p "$CACHE"
		(
			flock 9
			[[ ! -d $dir ]] || exit 0
			rm -rf "$dir.new"
			kernel_download "$1" "$dir.new"
			mv "$dir.new" "$dir"
		) 9>"$dir.lock"
	fi
	KERNEL_RELEASE=$(<"$dir/release")
	KERNEL_ROOT=$dir/root
	KERNEL_HEADERS=$dir/root/usr/src/linux-headers-$KERNEL_RELEASE
	KERNEL_SOURCE=$dir/source
}

# kernel_make HEADERS DIR [MAKE_ARGUMENT...]: builds the module in DIR.
kernel_make() {
	local enter=(-C "$1")

	# Debian's Makefile names /usr/src, where unpacked headers are not.
	[[ $1 != "$CACHE"/* ]] || enter=(-C "${1%-amd64}-common" O="$1")
	# Headers come without the vmlinux that BTF needs.
	make -j"$(nproc)" "${enter[@]}" M="$2" CONFIG_DEBUG_INFO_BTF_MODULES= "${@:3}" modules
}
