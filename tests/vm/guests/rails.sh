# shellcheck shell=bash source=rails-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# ibv_health selftest between two guests, on good and bad rails.
. "$TOP/tests/vm/guests/rails-lib.sh"

received() { echo $(($(</sys/class/net/eth1/statistics/rx_bytes) + $(</sys/class/net/eth2/statistics/rx_bytes))); }

step "two clean rails, without root"
assert_status 0 as_user env IBV_HEALTH_TOKEN=secret "${between[@]}" --json
echo "$output" >clean.json
received >bytes

step "loss on one"
on 2 drop 'iifname eth2 numgen random mod 100 < 2'
both loss.txt 1 --config /dev/null --duration 500ms
echo "$output"
assert_match "$output" '^ +1 +rxe1/1 +rxe1/1 +[0-9.]+ us .* Gb/s .* [1-9][0-9]* +(counter_errors|rail_slow)$'
assert_match "$output" '^Rail 1 on n2 gained: .*out_of_seq_request [1-9]'
assert_match "$output" '^WARNING \[rail_slow\] rxe1/1: between n1 and n2: RDMA write moved'

step "the first is dead"
on 2 drop 'iifname eth1'
both dead.txt 2
echo "$output"
assert_match "$output" '^CRITICAL: rxe0/1: between n1 and n2: moving small messages failed'
assert_match "$output" '^ +0 +rxe0/1 +rxe0/1 +- .* selftest_failed: the path$'
assert_match "$output" '^ +1 +rxe1/1 +rxe1/1 .* Gb/s .* ok$'
assert_match "$output" 'The ends do not differ in .* which leaves the path'
on 2 nft flush ruleset

step "two dead rails on one link are not called crossed"
on 2 drop 'meta nfproto ipv4'
both both-dead.txt 2
assert_eq "$(grep -c 'selftest_failed: the path$' <<<"$output")" 2
on 2 nft flush ruleset

# plug FIRST SECOND: the netdevs that n2's two rails are on.
plug() {
	rdma link delete rxe0
	rdma link delete rxe1
	ip -4 address flush dev eth1
	ip -4 address flush dev eth2
	ip address add 10.0.1.2/24 dev "$1"
	ip address add 10.0.2.2/24 dev "$2"
	rdma link add rxe0 type rxe netdev "$1"
	rdma link add rxe1 type rxe netdev "$2"
	rxe_wait 0 ACTIVE
	rxe_wait 1 ACTIVE
}

step "two cables are swapped"
on 2 plug eth2 eth1
both crossed.json 2 --json
assert_match "$output" 'the cables are crossed: it reaches rxe1/1 of n2, and not rxe0/1'
on 2 plug eth1 eth2
ip neighbour flush all

step "the MTUs differ on the second of those that a glob names"
on 2 ip link set eth2 mtu 9000
both mtu.txt 2 'rxe*'
echo "$output"
assert_match "$output" '^ +0 +rxe0/1 +rxe0/1 .* Gb/s .* ok$'
assert_match "$output" '^ +1 +rxe1/1 +rxe1/1 +- .* selftest_failed: other MTU$'
assert_match "$output" 'The MTUs differ: 1024 on n1 and 4096 on n2'

step "datagrams, which one end asks for"
asked=()
[[ $SIDE -eq 1 ]] || asked=(--transport ud)
both ud.json 0 rxe0 --json "${asked[@]}"

step "a port without a cable fails, unless the configuration makes it spare"
ip link set eth2 down
rxe_wait 1 DOWN
both down.txt 2
echo '[port rxe0/1]' >>/run/lenient.conf
both spare.json 0 --json
both named.txt 2 rxe1
echo '[port rxe1/1]' >>/run/lenient.conf
both needed.txt 2
assert_all_freed
