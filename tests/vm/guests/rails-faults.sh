# shellcheck shell=bash source=rails-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The rarer ways in which ibv_health selftest between two guests ends.
. "$TOP/tests/vm/guests/rails-lib.sh"

# faulty SIDE FAULT COMMAND...: only that guest has the fault.
faulty() { if [[ $SIDE -eq $1 ]]; then with_fault "${@:2}"; else "${@:3}"; fi; }

# address ADDRESS...: n2's on eth2, in place of its IPv4 ones.
address() {
	ip -4 address flush dev eth2
	for address; do ip address add "$address" dev eth2; done
}

step "under the sanitizers, with a gate and a small window at one end"
gate=()
[[ $SIDE -eq 1 ]] || gate=(--min-bandwidth 400)
on 1 ulimit -l unlimited
assert_status 2 ibv_health-san "${between[@]:1}" rxe0 --json "${gate[@]}"
echo "$output" >gate.json
assert_status 0 ibv_health-san "${between[@]:1}" rxe0 --transport ud

step "a set-up over IPv6"
over=()
[[ $SIDE -eq 2 ]] || over=(--peer '[fe80::5054:ff:fe00:2%eth0]:18520')
both ipv6.txt 0 rxe0 "${over[@]}"

step "the traffic class is on the wire, both ways"
drop 'ip dscp != 26'
both tclass.txt 0 rxe0 --tclass 104 --sl 3 --pkey 0xffff
both tclass-ud.txt 0 rxe0 --tclass 104 --transport ud
both no-tclass.txt 2 rxe0 --transport ud
assert_match "$output" 'moving small messages failed: send of 1 byte: no answer came'

step "lost datagrams"
drop 'numgen inc mod 23 == 0'
both lost.txt 1 rxe0 --transport ud --duration 1s
assert_match "$output" '^WARNING \[datagrams_lost\] .* [1-9][0-9]* of [0-9]+ datagrams did not arrive'

step "a smaller MTU on the way, in one direction"
nft flush ruleset
on 1 drop 'meta length > 600'
both path-mtu.txt 2 rxe0 --transport ud
assert_match "$output" 'full-MTU messages failed: send of 1024 bytes: it was lost each time'
assert_match "$output" 'leaves the path. Small messages pass'
nft flush ruleset

step "a flipped bit in each direction"
faulty 1 corrupt-0 both corrupt-1.txt 2 rxe0
assert_match "$output" '\[data_corrupt\] .*RDMA write of 65536 bytes: the byte at offset 65535'
faulty 2 corrupt-2 both corrupt-2.txt 2 rxe0
assert_match "$output" '\[data_corrupt\] .*send of 65536 bytes: the byte at offset 65535'
faulty 2 datagram both corrupt-ud.txt 2 rxe0 --transport ud
assert_match "$output" '\[data_corrupt\] .*send of 64 bytes: the byte at offset 63'

step "a verb that blocks, and one that crashes, cost a rail each time"
faulty 2 block both block.txt 3 --timeout 20s
assert_eq "$(grep -c '^UNKNOWN \[.* on n2: creating the queues did not end' <<<"$output")" 2
faulty 1 crash both crash.txt 3
assert_eq "$(grep -c '^UNKNOWN \[.* on n1: .* the testing process died' <<<"$output")" 2

step "another subnet"
on 2 address 10.0.9.2/24
# Or Linux would find the other end on the link all the same.
echo 2 >/proc/sys/net/ipv4/conf/eth2/arp_ignore
ip neighbour flush dev eth2
both subnet.json 2 rxe1 --json
assert_match "$output" 'The subnets differ: 10.0.2.0/24 on n1 and 10.0.9.0/24 on n2'

step "no IPv4 at one end, which link-local IPv6 must not hide"
on 2 address
both gid-type.txt 2 rxe1
assert_match "$output" 'The GID types differ: RoCE v2 IPv4 on n1 and RoCE v2 link-local IPv6 on n2'
both gid-index.json 0 rxe1 --gid-index 0 --json
on 2 address 10.0.2.2/24

step "what is asked for is not there"
both no-gid.txt 2 rxe0 --gid-index 9
assert_match "$output" 'on n1: choosing an address failed: it has no GID at index 9'
both no-pkey.txt 2 rxe0 --pkey 0x8001
assert_match "$output" 'it has no P_Key 0x8001'

step "a port that is down, and one that is missing"
on 2 ip link set eth1 down
on 2 rxe_wait 0 DOWN
both down.txt 2
assert_match "$output" '^CRITICAL: rxe0/1: on n2: checking the port failed: it is Down'
assert_match "$output" '^ +1 +rxe1/1 .* ok$'
on 2 rdma link delete rxe0
both missing.txt 2
assert_match "$output" '^CRITICAL: rxe0/1: on n2: it has 1 port to test, and none to pair'
assert_match "$output" '^ +1 +rxe1/1 +rxe1/1 .* ok$'

received() { echo $(($(</sys/class/net/eth2/statistics/rx_bytes))); }
has_traffic() { (($(received) - before > 1000000)); }

# interrupt SIGNAL TIMEOUT: n2 gets it in the midst of the traffic.
interrupt() {
	if [[ $SIDE -eq 1 ]]; then
		assert_status 3 "${between[@]}" rxe1 --duration 3s --timeout "$2"
		return
	fi
	before=$(received)
	"${between[@]}" rxe1 >interrupted &
	wait_until has_traffic
	kill "-$1" $!
}

step "a peer that dies is not a bad rail"
interrupt KILL 5m
on 1 assert_match "$output" '^UNKNOWN: the peer n2 closed the connection'

step "nor is one that stalls"
interrupt STOP 30s
on 1 assert_match "$output" '^UNKNOWN: the peer n2 did not answer before the timeout'
stalled=${!:-}
both after.txt 0 rxe1
on 2 kill -KILL "$stalled"
