# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Faults caused for real, and what check says of each.
# shellcheck source=../guest.sh
. "$TOP/tests/vm/guest.sh"

# verdict STATUS ARGUMENT...
verdict() { assert_status "$1" ibv_health check --timeout 60 "${@:2}"; }
since_last() { verdict "$1" --state-file /run/state "${@:2}"; }

# pingpong ITERATIONS BYTES: RC traffic across the veth pair, and its counters.
pingpong() {
	rxe_traffic -n "$1" -s "$2" -e
	rdma statistic show link rxe0/1
}

step "no device"
verdict 3
assert_match "$output" '^UNKNOWN: no RDMA devices'
assert_match "$output" 'pci_without_device.*0000:00:10.0'
verdict 2 --expect-ports 1

step "healthy"
rxe_add 0
ip link set lo up
ip address add 10.0.0.2/24 dev p0
for setting in accept_local=1 rp_filter=0; do
	echo "${setting#*=}" | tee /proc/sys/net/ipv4/conf/{all,v0,p0}/"${setting%=*}" >/dev/null
done
rdma link add rxe1 type rxe netdev p0
rxe_wait 1 ACTIVE
efa_load stock
since_last 0 --expect-ports 3 --min-mtu 1024
assert_eq "$output" "OK: 3 good ports (up: 1 EFA, 2 at 10 Gb/s)"
verdict 2 --min-mtu 4096 rxe0
assert_match "$output" 'mtu_low.*MTU 1024'
verdict 2 --min-rate 400
assert_match "$output" 'NOTICE \[minimum_unchecked\] efa_0/1'
ibv_health baseline >/run/good.conf

step "a user who may not open the devices, and one who may"
chmod 600 /dev/infiniband/uverbs*
assert_status 0 as_user ibv_health check --expect-ports 3
assert_match "$output" 'verbs_unavailable.*may not open.*and 2 like it'
chmod 666 /dev/infiniband/uverbs*
assert_status 0 as_user ibv_health check --timeout 60 --config /run/good.conf --min-mtu 1024
assert_no_match "$output" NOTICE

step "no device node"
mv /dev/infiniband /dev/hidden
verdict 0 --expect-ports 3
assert_match "$output" 'verbs_unavailable.*no node'
mv /dev/hidden /dev/infiniband

step "a user crashes programs that are named like faults"
chmod 755 /run
mkdir -m 777 /run/user
expect_kernel_message 'segfault at|Code: '
for name in 'a rxe0 HMC Error' 'a efa_0 Admin queue is closed' 'efa 0000:00:10.0: Admin queue is closed' \
	'NETDEV WATCHDOG: v0 (veth): transmit queue 0 timed out'; do
	as_user cp "$OUT/test-bin/crash" "/run/user/$name"
	assert_status 139 as_user "/run/user/$name"
	assert_match "$(dmesg)" "] ${name:0:15}.[0-9]+]: segfault .* in ${name%% (*}"
done
verdict 0
assert_no_match "$output" kernel_log
since_last 0

step "clean traffic"
# Linux 6.1 resends a whole message when a starved guest is late, so keep it small.
pingpong 800 1024
since_last 0
assert_no_match "$output" counter_errors
(($(</sys/class/infiniband/rxe0/ports/1/hw_counters/rcvd_pkts) >= 1600)) || fail "no traffic arrived"

step "lossy traffic"
modprobe -a nf_tables nft_numgen
nft -f - <<-RULES
	table inet loss {
		chain input {
			type filter hook input priority 0
			udp dport 4791 numgen inc mod 47 0 drop
		}
	}
RULES
pingpong 250 16384
nft delete table inet loss
since_last 1
assert_match "$output" 'WARNING \[counter_errors\] rxe./1: .* rose by .* 0.5% of'
echo "$output"
since_last 1
assert_match "$output" 'It clears in .* unless it happens again'
assert_status 0 ibv_health repaired --timeout 60 --state-file /run/state
since_last 0

step "a flap of 200 ms between two runs"
rxe_add 2
since_last 0
flap() {
	ip link set p2 down
	sleep 0.2
	ip link set p2 up
	rxe_wait 2 ACTIVE
}
flap
since_last 1
assert_match "$output" '^WARNING: rxe2/1: the link dropped 1 time'

step "more flaps, and a rename"
flap
flap
sleep 1.5 # the kernel passes on at most one link event a second
rxe_wait 2 ACTIVE
rdma dev set rxe2 name renamed
since_last 2
assert_match "$output" '^CRITICAL: renamed/1: the link dropped 3 times'

step "whoever logs in sees what a hook holds, until root says that it is repaired"
hook() { verdict "$1" --exit-status hook --state-file /run/ibv_health-hook.state; }
hook 0
for _ in 1 2 3; do
	ip link set p2 down
	ip link set p2 up
done
wait_until file_has /sys/class/infiniband/renamed/ports/1/state ACTIVE
hook 2
assert_status 2 as_user ibv_health check --timeout 60
assert_match "$output" '^CRITICAL: renamed/1: the link dropped 3 times'
assert_status 1 as_user ibv_health repaired --timeout 60
hook 2
assert_status 0 ibv_health repaired --timeout 60 renamed
assert_match "$output" '^Ended .link_flap. renamed/1'
hook 0
since_last 0
rm /run/ibv_health-*
rdma link delete renamed

step "no carrier, and the netdev down"
rxe_set 0 no-carrier
verdict 2
assert_match "$output" 'port_down\] rxe0/1: Down and Polling.*in use since boot'
assert_match "$output" 'port_disabled\] rxe1/1'
assert_match "$output" 'ip link set p0 up'
rxe_set 0 up
rxe_wait 1 ACTIVE

step "a deleted device"
rdma link delete rxe1
verdict 2 --config /run/good.conf
assert_match "$output" '^CRITICAL: rxe1/1: missing'
verdict 2 --expect-ports 3

step "EFA with a dead admin queue"
expect_kernel_message 'efa'
efa_load patched send_userspace_version=1
verdict 0 efa_0
efa_mode 0 hang
ibv_devinfo -d efa_0 &>/dev/null || true
verdict 2
assert_match "$output" '^CRITICAL: efa_0: the admin queue is dead'
assert_match "$output" 'device_open_failed\] efa_0'
verdict 2 --no-open
assert_match "$output" efa_admin_queue_dead
