# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# With no environment, the programs of the prefix $1 use its own providers.
. "$TOP/tests/vm/guest.sh"

rxe_add 0
assert_status 0 env -i LD_DEBUG=libs "$1/bin/ibv_devinfo"
assert_match "$output" 'state:.*PORT_ACTIVE'
assert_match "$output" "calling init: $1/lib/libibverbs/librxe-rdmav"
assert_no_match "$output" 'calling init: /(usr/)?lib/.*(libibverbs|rdmav)'

assert_status 0 env -i "$1/bin/ibv_health" check --expect-ports 1 --timeout 60
assert_no_match "$output" verbs_unavailable
