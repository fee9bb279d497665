# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What these tests source, in place of tests/lib.sh.
# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# build_old_program HEADERS OUTPUT
build_old_program() {
	"${CC:-cc}" -std=gnu11 -Wall -Wextra -Werror -I "$1" -isystem "$OUT/include" -o "$2" \
		"$TOP/tests/abi/old_program.c" -L "$OUT/lib" -lefa -libverbs
}
