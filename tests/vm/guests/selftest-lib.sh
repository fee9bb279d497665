# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Two rxe devices with a link between them, for the traffic tests.
. "$TOP/tests/vm/guest.sh"

# accept_local 0|1: whether IPv4 may pass between the two ends.
accept_local() {
	echo "$1" >/proc/sys/net/ipv4/conf/all/accept_local
	ip neighbour flush all
}

# rxe_pair: rxe0 on v0 (10.0.0.1), and rxe1 on its peer p0 (10.0.0.2).
rxe_pair() {
	echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
	rxe_add 0
	ip address add 10.0.0.2/24 dev p0
	rdma link add rxe1 type rxe netdev p0
	rxe_wait 1 ACTIVE
	accept_local 1
}

selftest=(ibv_health selftest --timeout 2m --duration 100ms)

# expect STATUS REGEX ARGUMENT...: the first line matches. All is in $output.
expect() {
	assert_status "$1" "${selftest[@]}" "${@:3}"
	[[ ${output%%$'\n'*} =~ $2 ]] || fail "the summary does not match '$2':"$'\n'"$output"
}

# with_fault FAULT COMMAND...: see workload/faulty_verbs.c.
with_fault() { FAULT=$1 LD_PRELOAD=$OUT/test-bin/libfaulty-verbs.so "${@:2}"; }

assert_all_freed() {
	assert_no_match "$(rdma resource)" ' (pd|cq|mr|ctx) [2-9]| (mr|ctx) 1| qp [2-9]'
}

# Since 6.12 rxe logs each failed work request.
expect_kernel_message 'rxe[0-9]: qp#[0-9]+ .*non-flush error status'
