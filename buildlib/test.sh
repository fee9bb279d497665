#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# test.sh [--all] [CTEST_OPTION...]: sets up and runs the tests.
# With --set-up in place of the options it stops before running them.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

all=
tier=(-LE slow)
if [[ ${1:-} == --all ]]; then
	all=1 tier=()
	shift
fi

# Each folder of tests lists what it needs in "packages" and "packages-slow".
mapfile -t packages < <(cat "$TOP"/tests/*/packages ${all:+"$TOP"/tests/*/packages-slow} |
	sed 's/#.*//' | xargs -n1 | sort -u)
need_packages "${packages[@]}"
choose_base
"$TOP/buildlib/build.sh"
if ! grep -qx 'BUILD_TESTING:BOOL=ON' "$BUILD/CMakeCache.txt"; then
	quietly "$BUILD/cmake.log" cmake -B "$BUILD" -S "$TOP" -DBUILD_TESTING=ON
fi
ninja -C "$BUILD" all test-programs
[[ ${1:-} != --set-up ]] || exit 0

export SKIP_LOG=$BUILD/skips.log
: >"$SKIP_LOG"
status=0
ctest --test-dir "$BUILD" -j "$(nproc)" --output-on-failure --no-tests=error \
	"${tier[@]}" "$@" || status=$?
if [[ -s $SKIP_LOG ]]; then
	echo "Skipped:"
	sort -u "$SKIP_LOG" | sed 's/^/  /'
fi

if [[ -n $all && $# -eq 0 ]]; then
	for other in "${BASES[@]}"; do
		[[ $other != "$BASE" ]] || continue
		can_download "$other" || continue
		say "Testing on base $other"
		env -u RDMA_CORE_SOURCE RDMA_CORE_BASE="$other" "$0" || status=$?
	done
	"$TOP/buildlib/build.sh" >/dev/null # points build/bin back at this base
fi
exit "$status"
