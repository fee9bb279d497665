# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What these tests source, in place of tests/lib.sh.
# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# refuses REGEX COMMAND...: a check must fail on a planted fault, and name it.
refuses() {
	local output

	if output=$("${@:2}" 2>&1); then
		fail "'${*:2}' misses a planted fault"
	fi
	grep -Eq -- "$1" <<<"$output" || fail "'${*:2}' fails, but not with '$1':"$'\n'"$output"
}

# build_old_program HEADERS OUTPUT
build_old_program() {
	"${CC:-cc}" -std=gnu11 -Wall -Wextra -Werror -I "$1" -isystem "$OUT/include" -o "$2" \
		"$TOP/tests/abi/old_program.c" -L "$OUT/lib" -lefa -libverbs
}
