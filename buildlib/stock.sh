#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# stock.sh TARGET...: builds those Ninja targets of the pristine base, for the
# tests to compare with. They run in place, from build/BASE/stock/out.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

[[ $# -gt 0 ]] || die "usage: stock.sh TARGET..." "For example: stock.sh ibverbs efa ibv_devinfo"
stock=$BUILD/stock
mkdir -p "$stock"
exec 9>"$stock/lock"
flock 9

stamp="$(pin_of "$BASE") ${RDMA_CORE_SOURCE:-}"
if [[ $(cat "$stock/stamp" 2>/dev/null) != "$stamp" ]]; then
	say "Configuring stock rdma-core $BASE"
	rm -rf "$stock"/{stamp,tree,out}
	"$TOP/buildlib/fetch.sh" "$stock/tree"
	quietly "$stock/cmake.log" cmake -G Ninja -S "$stock/tree" -B "$stock/out" \
		-DIN_PLACE=1 -DNO_MAN_PAGES=1 -DNO_PYVERBS=1 -DPYTHON_EXECUTABLE="$PYTHON"
	echo "$stamp" >"$stock/stamp"
fi
quietly "$stock/ninja.log" ninja -C "$stock/out" "$@"
