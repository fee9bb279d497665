# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What every *.test script starts with: the build's paths, a scratch directory
# in $WORK that stays until the next run, and the ways to end.
# shellcheck source=../buildlib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../buildlib/common.sh"

TEST_NAME=$(basename "$(dirname "$(realpath "$0")")")/$(basename "$0" .test)
WORK=$BUILD/test-work/$TEST_NAME
rm -rf "$WORK"
mkdir -p "$WORK"

fail() {
	echo "FAIL: $TEST_NAME: $*" >&2
	exit 1
}

# skip REASON: this machine cannot run the test. CI's machine must be able to.
skip() {
	[[ -z ${CI:-} ]] || fail "cannot skip in CI: $*"
	echo "SKIP: $TEST_NAME: $*" | tee -a "${SKIP_LOG:-/dev/null}" >&2
	exit 77
}

# need_commands COMMAND...
need_commands() {
	local command

	for command; do
		command -v "$command" >/dev/null || skip "$command is not installed"
	done
}

# refuses REGEX COMMAND...: it fails, and some line of its output matches.
refuses() {
	local output

	! output=$("${@:2}" 2>&1) || fail "'${*:2}' succeeded"
	grep -Eq -- "$1" <<<"$output" || fail "'${*:2}' fails, but not with '$1':"$'\n'"$output"
}
