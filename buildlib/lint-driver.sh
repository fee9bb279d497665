#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Holds the driver to the kernel's own standards: checkpatch, sparse and W=1.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=kernel.sh
. "$TOP/buildlib/kernel.sh"

need_packages perl sparse

# warnings DIR: compiles DIR and prints what was said, without line numbers.
warnings() {
	quietly "$1.log" kernel_make "$KERNEL_HEADERS" "$1" W=1 C=1
	# Kbuild carries on without a checker that it finds too old.
	grep -q '^ *CHECK .*efa_main\.c' "$1.log" || die "sparse did not run; see $1.log"
	sed -En "s|$1/||g; s/:[0-9]+(:[0-9]+)?:/:/; /(warning|error):/Ip" "$1.log" | sort -u
}

status=0
need_kernel newest
checkpatch=(perl "$KERNEL_SOURCE/scripts/checkpatch.pl" --strict --no-signoff --no-tree --quiet)
"${checkpatch[@]}" "$TOP/patches/linux/efa-host-info.patch" || status=1
"${checkpatch[@]}" --file "$TOP"/kernel/*/*.[ch] "$TOP"/kernel-headers/*/rdma/*.h || status=1

for kernel in "${KERNELS[@]}"; do
	need_kernel "$kernel"
	dir=$TOP/build/lint-driver/$kernel
	rm -rf "$dir"
	"$TOP/buildlib/driver.sh" --source "$dir/patched" "$kernel"

	# The stock driver is compiled only if there is something to blame on it.
	warnings "$dir/patched" >"$dir/patched.txt"
	[[ -s $dir/patched.txt ]] || continue
	"$TOP/buildlib/driver.sh" --stock --source "$dir/stock" "$kernel"
	warnings "$dir/stock" >"$dir/stock.txt"
	if comm -13 "$dir/stock.txt" "$dir/patched.txt" | grep .; then
		echo "Those warnings are new on Linux $kernel; see $dir/patched.log"
		status=1
	fi
done
exit "$status"
