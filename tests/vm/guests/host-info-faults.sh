# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Devices that answer late or never. Needs three devices, and ends with a send
# in flight on device 0, for the shutdown to find.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

DEVICES=(0 1 2)
SHORT=15 LONG=0 # admin timeouts: 1.5 s, and the default of 30 s
NEVER=100000000

# reload TIMEOUT [PARAMETER]: the devices take the probe-time message, and
# hold the next one until they are told to answer.
reload() {
	local n

	for n in "${DEVICES[@]}"; do
		efa_mode "$n" accept
		efa_set "$n" admin_timeout "$1"
	done
	efa_load patched "${@:2}"
	for n in "${DEVICES[@]}"; do
		efa_mode "$n" late
		efa_set "$n" late_ms $NEVER
		efa_forget "$n"
	done
}

logged() { wait_until file_has "efa/$1/host_info.log" "$2"; }
messages() { cat efa/*/host_info.log | grep -c len=212; }

answer_now() {
	efa_set "$1" late_ms 0
	logged "$1" ^answered
}

expect_kernel_message 'efa_[0-9]: .*(Failed to|didn.t|queue is closed|unexpected command id)'

step "an answer that comes after the timeout, when the opener has gone"
reload $SHORT send_userspace_version=1
# The kernel keeps two stacks for each CPU. With those places taken, the
# opener's is unmapped when it exits, and a write to it is fatal.
sleepers=()
for _ in {1..8}; do
	sleep 600 &
	sleepers+=($!)
done
efa-raw -k "$(node 0)" late >/run/late &
opener=$!
wait_until file_has /run/late .
assert_eq "$(</run/late)" "device-error 62"
for pid in "${sleepers[@]}" $opener; do
	kill "$pid"
	wait "$pid" || true
done
sleep 1
answer_now 0
assert_eq "$(info 0 state) $(info 0 error) $(row 0 late)" "failed 62 1 0 failed"

step "that timeout stops the other devices, which still open"
assert_eq "$(efa-raw "$(node 1)" late)" "device-error 125"
assert_eq "$(info 1 state) $(info 1 error) $(row 1 late)" "failed 125 1 0 stopped"
assert_eq "$(messages)" 1

step "turning the send on costs one silent device, not all"
reload $SHORT
for n in "${DEVICES[@]}"; do
	assert_eq "$(efa-raw "$(node "$n")" 1.0)" "recorded 0"
done
sending 1
for n in "${DEVICES[@]}"; do
	wait_until file_has "/sys/class/infiniband/efa_$n/host_info/state" failed
done
assert_eq "$(messages)" 1
assert_eq "$(for n in "${DEVICES[@]}"; do
	efa-report "efa_$n" 2>/dev/null | cut -d' ' -f1,2 || echo closed
done | sort | xargs)" "closed device-error 125 device-error 125"

step "the first opener, a second one and another device's can all be killed"
reload $LONG send_userspace_version=1
for opening in "0 1" "0 2" "1 1"; do
	read -r n opens <<<"$opening"
	efa-raw "$(node "$n")" slow >/run/killed &
	opener=$!
	wait_until file_has "/sys/class/infiniband/efa_$n/host_info/versions" "^slow $opens 1 "
	kill -KILL $opener
	wait $opener 2>/dev/null || true
	assert_eq "$(</run/killed)" "" "the killed opener's answer"
	assert_eq "$(row "$n" slow)" "$opens 0 pending"
done

step "an opener that is left alone does not wait for the timeout"
assert_eq "$(efa-raw "$(node 0)" slow)" "held 0"
assert_eq "$(messages)" 1

step "an answer lets the next device have its turn"
answer_now 0
answer_now 1
wait_until file_has /sys/class/infiniband/efa_1/host_info/sent slow
assert_eq "$(row 0 slow)" "3 0 sent"

step "unloading waits for the send in flight, and drops the one behind it"
reload $LONG
assert_eq "$(efa-raw "$(node 0)" first second)" $'recorded 0\nrecorded 0'
sending 1
logged 0 ^held
rmmod efa &
unloading=$!
# The last device goes first. Linux 5.10 keeps the name of efa_0 while it waits.
wait_until test ! -e /sys/class/infiniband/efa_1
sleep 1
assert_status 0 kill -0 $unloading
answer_now 0
wait $unloading
assert_eq "$(efa_log 0 | cut -d' ' -f1 | xargs)" "held answered"

step "unloading outlasts a silent device, and a reload starts afresh"
reload $SHORT
assert_eq "$(efa-raw "$(node 0)" first second)" $'recorded 0\nrecorded 0'
sending 1
logged 0 ^held
rmmod efa
assert_eq "$(received 0)" "held first"
reload $LONG send_userspace_version=1
efa_mode 0 accept
assert_eq "$(efa-raw "$(node 0)" first)" "sent 0"

step "shutting down with one send in flight and one behind it"
sending 0
efa_mode 0 late
efa_set 0 late_ms 8000
efa_forget 0
efa-raw "$(node 0)" last never >/dev/null
sending 1
logged 0 ^held
