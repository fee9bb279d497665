#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds the patched rdma-core to run in place, and points build/bin at it.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=packages.sh
. "$TOP/buildlib/packages.sh"

[[ $# -eq 0 ]] || die "build takes no arguments." "See ./build.sh --help."
need_packages "${CORE_PACKAGES[@]}" "${TOOL_PACKAGES[@]}"
choose_base

mkdir -p "$BUILD"
exec 9>"$BUILD/lock"
flock 9
"$TOP/buildlib/prepare.sh" "$TREE"
if [[ ! -f $BUILD/build.ninja ]]; then
	say "Configuring"
	quietly "$BUILD/cmake.log" cmake -G Ninja -S "$TOP" -B "$BUILD" \
		-DRDMA_CORE_BASE="$BASE" -DPYTHON_EXECUTABLE="$PYTHON"
fi
ninja -C "$BUILD"

for name in bin lib include etc; do
	ln -sfn "$BASE/out/$name" "$TOP/build/$name"
done
ln -sfn "$BASE/compile_commands.json" "$TOP/build/compile_commands.json"
