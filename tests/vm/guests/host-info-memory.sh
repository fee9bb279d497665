# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Enough versions that one allocation kept for each would stand out.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

# What is freed after an RCU grace period needs a moment to go.
kernel_objects() {
	sleep 2
	awk '$1 ~ /^kmalloc-/ { sum += $2 } END { print sum }' /proc/slabinfo
}

efa_load patched send_userspace_version=1
as_user efa-raw "$(node 0)" warm{1..100} >/dev/null
before=$(kernel_objects)
as_user efa-raw "$(node 0)" v{1..4000} >/dev/null
growth=$(($(kernel_objects) - before))
step "4000 versions left $growth more kernel objects"
((before > 0 && growth < 2000)) || fail "the driver keeps memory for each version"
assert_eq "$(row 0 '(other)')" "$((4100 - 32)) 0 -"
