#!/bin/bash
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=kernel.sh
. "$TOP/buildlib/kernel.sh"
[[ ${1:-} == --stock ]] || die "only --stock KERNEL is supported."
need_kernel "$2"
out=$TOP/build/driver/$2-stock
mkdir -p "$out"
exec 9>"$out.lock"
flock 9
[[ ! -f $out/efa.ko ]] || exit 0
cp -p "$KERNEL_SOURCE/$EFA_DIR"/* "$out"
quietly "$out.log" make -j"$(nproc)" -C "${KERNEL_HEADERS%-amd64}-common" O="$KERNEL_HEADERS" M="$out" \
	CONFIG_INFINIBAND_EFA=m CONFIG_DEBUG_INFO_BTF_MODULES= modules
