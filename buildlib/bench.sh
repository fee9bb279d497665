#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# bench.sh [NAME...]: runs tests/bench/NAME.bench, by default all of them.
# A missed target is printed, not an error; only a broken benchmark fails.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

benchmarks=()
for name; do
	[[ -x $TOP/tests/bench/$name.bench ]] || die "there is no benchmark '$name'." \
		"Choose from: $(basename -s .bench "$TOP"/tests/bench/*.bench | xargs)"
	benchmarks+=("$TOP/tests/bench/$name.bench")
done
[[ $# -gt 0 ]] || benchmarks=("$TOP"/tests/bench/*.bench)

choose_base
"$TOP/buildlib/test.sh" --set-up >&2
status=0
for benchmark in "${benchmarks[@]}"; do
	say "$(basename "$benchmark" .bench)"
	OUT=$OUT PYTHONDONTWRITEBYTECODE=1 "$benchmark" || status=1
done
exit "$status"
