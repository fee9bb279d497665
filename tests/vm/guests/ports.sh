# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Real port states, as the helper, ibv_health and upstream's ibstat see them.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

# like_ibstat ARGUMENT...: the same standard output and exit status.
like_ibstat() {
	local ours=0 theirs=0

	ibstat "$@" >/run/theirs 2>/dev/null || theirs=$?
	ibv_health ibstat "$@" >/run/ours 2>/dev/null || ours=$?
	diff /run/theirs /run/ours || fail "ibv_health ibstat $* differs from ibstat"
	assert_eq "$ours" "$theirs" "exit status of ibv_health ibstat $*"
}

# port_is LINK VERDICT STATE PHYSICAL_STATE
port_is() {
	step "rxe0 $1"
	rxe_set 0 "$1"
	assert_eq "$(as_user port-health rxe0)" "$2"
	assert_status 0 as_user ibv_health rxe0 1
	assert_match "$output" "^State: $3$"
	assert_match "$output" "^Physical state: $4$"
	like_ibstat
	assert_match "$(</run/ours)" "Physical state: $4$"
}

rxe_add 0
rxe_add 1
efa_load patched send_userspace_version=1

port_is no-carrier "failed 1 2" Down Polling
port_is down "failed 1 3" Down Disabled
port_is up "ok 4 5" Active LinkUp
assert_eq "$(port-health rxe0 400000)" "degraded 4 5"

step "ibstat's other forms"
like_ibstat -l
like_ibstat -s
like_ibstat -p
like_ibstat rxe1
like_ibstat rxe1 1
like_ibstat rxe1 2
like_ibstat efa_0
like_ibstat missing

if [[ $BASE != 56.1 ]]; then
	step "an effective speed, from a stand-in for a newer kernel and driver"
	LD_PRELOAD=$OUT/test-bin/libport-speed.so like_ibstat
	assert_eq "$(grep -c 'Effective speed: 125.5$' /run/ours)" 2
	LD_PRELOAD=$OUT/test-bin/libport-speed.so like_ibstat rxe1 1
fi

step "the plain listing has EFA too, and leaves no trace there"
efa_forget 0
assert_eq "$(ibv_health -l | xargs)" "efa_0 rxe0 rxe1"
assert_status 0 as_user ibv_health efa_0
assert_match "$output" "^CA 'efa_0'$"
assert_match "$output" "State: Active$"
assert_match "$(EFA_REPORT_VERSION=1 ibv_health --json)" '"efa_0"'
# These kernels have no effective speed, so only check opens the device.
assert_no_match "$(<efa/0/admin.log)" '^opcode=16$'
assert_status 0 env EFA_REPORT_VERSION=1 ibv_health check efa_0
assert_match "$(<efa/0/admin.log)" '^opcode=16$' # ALLOC_UAR
assert_eq "$(info 0 versions)" $'(unreported) 0 0 -\n(invalid) 0 0 -\n(other) 0 0 -'
assert_eq "$(received 0)" ""

step "the helper on EFA, whose fixed rate says nothing"
assert_eq "$(port-health efa_0 400000)" "ok 4 5"
assert_eq "$(received 0)" "accepted $VERSION"
