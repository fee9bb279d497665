# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds against a root of Debian's packages, for this architecture or another.
# shellcheck source=debian.sh
. "$TOP/buildlib/debian.sh"

# choose_arch amd64|arm64: sets DEBIAN_ARCH and TRIPLET, and installs the compiler.
choose_arch() {
	case $1 in
	amd64 | x86_64) DEBIAN_ARCH=amd64 TRIPLET=x86_64-linux-gnu ;;
	arm64 | aarch64) DEBIAN_ARCH=arm64 TRIPLET=aarch64-linux-gnu ;;
	*) die "'$1' is not an architecture that this builds for." "Choose amd64 or arm64." ;;
	esac
	need_packages build-essential cmake ninja-build pkg-config debian-archive-keyring
	command -v "$TRIPLET-gcc" >/dev/null || need_packages "gcc-${TRIPLET/_/-}"
}

# cross_configure SYSROOT C_FLAGS CMAKE_ARGUMENT...
cross_configure() {
	# Even with a sysroot, Debian's compilers look into this machine's folders first.
	local flags="-B$1/usr/lib/$TRIPLET -B$1/lib/$TRIPLET -nostdinc"

	flags+=" -isystem $("$TRIPLET-gcc" -print-file-name=include)"
	flags+=" -idirafter $1/usr/include/$TRIPLET -idirafter $1/usr/include $2"
	PKG_CONFIG_SYSROOT_DIR=$1 PKG_CONFIG_LIBDIR=$1/usr/lib/$TRIPLET/pkgconfig:$1/usr/share/pkgconfig PKG_CONFIG_PATH='' \
		cmake -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="${TRIPLET%%-*}" \
		-DCMAKE_C_COMPILER="$TRIPLET-gcc" -DCMAKE_SYSROOT="$1" -DCMAKE_C_FLAGS="$flags" -DNO_MAN_PAGES=1 "${@:3}"
}
