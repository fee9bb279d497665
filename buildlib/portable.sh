#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# portable.sh [ARCH]: builds ibv_health as one file that needs only the C library, and
# prints its path. Beside it go NOTICES, and in root/ all that "cmake --install" lays out.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=cross.sh
. "$TOP/buildlib/cross.sh"

# The oldest suite that Debian serves, for its glibc; and one whose verbs.h knows today's link speeds.
SUITE=bullseye VERBS_SUITE=trixie
OLDEST_GLIBC=2.28
STATIC=(libnl-3-dev libjson-c-dev libzstd-dev)

# make_sysroot DIR
make_sysroot() {
	debian_root "$SUITE" libc6-dev "${STATIC[@]}" "$1"
	find "$1" \( -name libnl-3.so -o -name libjson-c.so -o -name libzstd.so \) -delete
	debian_unpack "$VERBS_SUITE" "$1/verbs" libibverbs-dev || die "cannot download libibverbs-dev from Debian $VERBS_SUITE."
	mv "$1/verbs/usr/include/infiniband" "$1/usr/include"
	rm -r "$1/verbs"
	# The node's own is loaded at run time, so there is nothing to link.
	printf '%s\n' 'Name: libibverbs' 'Description: its headers' 'Version: 1' >"$1/usr/lib/$TRIPLET/pkgconfig/libibverbs.pc"
}

# Prints the directives that bind libm's functions to their first versions. They got new ones in 2.29.
old_math() {
	"$TRIPLET-objdump" -T "$sysroot/lib/$TRIPLET/libm.so.6" |
		awk '$NF ~ /^(exp|log|log2|pow)$/ && $(NF - 1) ~ /^[(]/ {
			gsub(/[()]/, "", $(NF - 1))
			printf "__asm__(\".symver %s, %s@%s\");\n", $NF, $NF, $(NF - 1) }'
}

notices() {
	local package

	cat "$TOP/packaging/portable-notice"
	for package in "${STATIC[@]}" libc6-dev; do
		awk -v name="$package" '$1 == name { printf "\n==== %s %s ====\n\n", $3, $2 }' "$sysroot/packages"
		cat "$sysroot/usr/share/doc/$package/copyright"
	done
	printf '\n==== ibv_health ====\n\n'
	cat "$TOP/COPYING.md"
	for package in LGPL-2.1 GPL-2; do
		printf '\n==== %s ====\n\n' "$package"
		cat "/usr/share/common-licenses/$package"
	done
}

[[ $# -le 1 ]] || die "portable takes one architecture." "See ./build.sh --help."
command -v apt-get >/dev/null || die "portable builds from Debian's packages." "Run it on Debian; the file runs elsewhere."
choose_arch "${1:-$(uname -m)}"
sysroot=$CACHE/portable-$SUITE-$DEBIAN_ARCH
out=$TOP/build/portable/$DEBIAN_ARCH work=$TOP/build/portable-work/$DEBIAN_ARCH
cached "$sysroot" make_sysroot

mkdir -p "$work"
exec 9>"$work/lock"
flock 9
say "Building for $DEBIAN_ARCH"
if [[ ! -f $work/build.ninja ]]; then
	old_math >"$work/old-math.h"
	quietly "$work/cmake.log" cross_configure "$sysroot" \
		"-include $work/old-math.h -ffile-prefix-map=$TOP/= -D_FORTIFY_SOURCE=2 -fstack-protector-strong" \
		-S "$TOP/ibv_health" -B "$work" -DCMAKE_EXE_LINKER_FLAGS=-Wl,-z,relro,-z,now,--exclude-libs,ALL
fi
quietly "$work/ninja.log" ninja -C "$work"
newest=$("$TRIPLET-objdump" -T "$work/ibv_health" | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
printf '%s\n' "$newest" "$OLDEST_GLIBC" | sort -CV ||
	die "the program needs glibc $newest, and must run on $OLDEST_GLIBC." "See: $TRIPLET-objdump -T $work/ibv_health"

rm -rf "$out"
DESTDIR=$out/root quietly "$work/install.log" cmake --install "$work" --strip
notices >"$out/NOTICES"
install -D -m 644 -t "$out/root/usr/local/share/doc/ibv_health" "$out/NOTICES"
cp "$out/root/usr/local/bin/ibv_health" "$out"
say "Whoever is given the file must be given $out/NOTICES too"
echo "$out/ibv_health"
