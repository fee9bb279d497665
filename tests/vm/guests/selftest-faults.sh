# shellcheck shell=bash source=selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The rarer ways in which ibv_health selftest ends.
. "$TOP/tests/vm/guests/selftest-lib.sh"

centiseconds() {
	local uptime

	read -r uptime _ </proc/uptime
	echo "${uptime/./}"
}

rxe_pair

step "progress on a terminal, under the sanitizers"
mkdir -p /dev/pts
mount -t devpts devpts /dev/pts
assert_status 0 env TERM=xterm script -qec "ibv_health-san ${selftest[*]:1} rxe0 rxe1" /dev/null
assert_match "$output" '\[12/13\] measuring bandwidth'

step "a verb that blocks"
start=$(centiseconds)
with_fault block expect 3 'creating the queues did not end' rxe0 --timeout 10s
# Starting a program in the guest is slow, and is outside the timeout.
(($(centiseconds) - start < 1300)) || fail "it outlasted its timeout"
assert_all_freed

step "a crash, and a device that refuses RC"
with_fault crash expect 3 'creating the queues was given up: the testing process died' rxe0
with_fault no-rc expect 3 'no RC queue pairs' rxe0
assert_match "$output" '^Passed: .*registering memory\.$'

step "a flipped bit in a send and in a read"
with_fault corrupt-2 expect 2 'send of 65536 bytes: the byte at offset 65535' rxe0
with_fault corrupt-4 expect 2 'RDMA read of 65536 bytes: the byte at offset 65535' rxe0
assert_match "$output" '\[data_corrupt\]'

step "a device with many ports"
with_fault ports expect 0 '^OK' rxe0 rxe1

step "bursts that go round the window"
before=$(</sys/class/net/v0/statistics/tx_bytes)
prlimit --memlock=8388608 ibv_health selftest rxe0 rxe1 --duration 10s --timeout 5m --json >laps.json
# Two of the three operations send through v0, so without laps it would carry less than is checked.
(($(</sys/class/net/v0/statistics/tx_bytes) - before > $(jq .verified_bytes laps.json))) || fail "no burst was longer than the window"

step "the large window"
prlimit --memlock=unlimited "${selftest[@]}" rxe0 rxe1 --json >window.json
assert_match "$(<window.json)" '"window": 128'

step "the class of traffic"
modprobe nf_tables
nft 'add table inet t; add chain inet t in { type filter hook input priority 0; };
	add rule inet t in udp dport 4791 ip dscp != 26 drop'
expect 0 '^OK: rxe0/1 to rxe1/1' rxe0 rxe1 --tclass 104 --sl 3 --pkey 0xffff
expect 2 'moving small messages failed' rxe0 rxe1
expect 0 '^OK: rxe0/1 to rxe1/1' rxe0 rxe1 --gid-index 0
assert_match "$output" 'GID 0 \(fe80:'
expect 2 'it has no P_Key 0x8001' rxe0 --pkey 0x8001
nft flush ruleset

step "a smaller MTU on the way"
nft 'add table inet t; add chain inet t in { type filter hook input priority 0; };
	add rule inet t in udp dport 4791 meta length > 600 drop'
expect 2 'moving full-MTU messages failed' rxe0 rxe1
assert_match "$output" 'something between the ports has a smaller MTU'
nft flush ruleset

step "the larger MTU at the sender, which can hang a send"
ip link set v0 mtu 9000
expect 2 'moving full-MTU messages failed' rxe0 rxe1
ip link set v0 mtu 1500

step "without accept_local, link-local IPv6 serves, on new queue pairs"
accept_local 0
with_fault no-reset expect 0 '^OK: rxe0/1 to rxe1/1' rxe0 rxe1
assert_match "$output" '^NOTICE \[gid_fallback\] .* fe80:'

step "two ports with no link between them"
rxe_add 2
accept_local 1
expect 2 '(connecting the queue pairs|moving small messages) failed' rxe0 rxe2

step "global IPv6 alone"
ip -batch - <<-'BATCH'
	address flush dev v0
	address flush dev p0
	address add fd00::1/64 dev v0
	address add fd00::2/64 dev p0
BATCH
wait_until grep -qs fd00 /sys/class/infiniband/rxe1/ports/1/gids/{1,2}
expect 0 '^OK: rxe0/1 loopback' rxe0 rxe0
expect 2 'moving small messages failed' rxe0 rxe1
assert_match "$output" 'its own global IPv6 addresses'

step "a port that is down, a closed node, and names that are wrong"
chmod 600 /dev/infiniband/*
rxe_set 2 no-carrier
expect 2 'rxe2/1: checking the port failed: it is Down, not Active' rxe2
assert_status 2 as_user "${selftest[@]}" rxe0
assert_match "$output" 'opening the device failed: /dev/infiniband/uverbs0: Permission denied'
expect 3 'rxe0/2: there is no such port' rxe0/2
expect 3 'there are 3 devices: name the one to test'
