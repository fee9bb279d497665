# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# A bond of two veths in three modes, each with a member that fails.
. "$TOP/tests/vm/guest.sh"

verdict() { assert_status "$1" ibv_health check --timeout 60 "${@:2}"; }
member_is() { wait_until file_has "/sys/class/net/$1/bonding_slave/mii_status" "^$2"; }

# bond NAME MODE MEMBER...
bond() {
	local member

	# shellcheck disable=SC2086 # the mode has options
	ip link add "$1" type bond miimon 50 mode $2
	for member in "${@:3}"; do
		ip link set "$member" down
		ip link set "$member" master "$1"
	done
	ip link set "$1" up
}

# rxe_on_bond MODE
rxe_on_bond() {
	[[ ! -d /sys/class/net/b0 ]] || ip -batch - <<<$'link delete b0\nlink set p0 up\nlink set p1 up'
	bond b0 "$1" m0 m1
	wait_until test ! -e /sys/class/infiniband/rxe0
	rdma link add rxe0 type rxe netdev b0
	member_is m0 up
	member_is m1 up
	rxe_wait 0 ACTIVE
}

efa_load stock
modprobe -a crc32_generic rdma_rxe veth
modprobe bonding max_bonds=0
for n in 0 1; do
	ip link add m$n type veth peer name p$n
	ip link set p$n up
done

step "both members carry traffic"
rxe_on_bond balance-xor
verdict 0 rxe0 --min-rate 20 --state-file /run/state
assert_eq "$output" "OK: 1 good port (up: 1 at 20 Gb/s)"
assert_status 0 as_user ibv_health --json
assert_eq "$(grep -c '"state": "active"' <<<"$output")" 2
ibv_health baseline --timeout 60 rxe0 >/run/good.conf
assert_match "$(</run/good.conf)" '^bond_members = m0 m1$'
ibv_health record --interval 200ms --timeout 60 --dir /run/history --textfile /run/prom &
recorder=$!
wait_until file_has /run/prom 'bond_member_up.*netdev="m1"} 1'

step "one fails, and comes back"
ip link set p1 down
member_is m1 down
verdict 1 --state-file /run/state
assert_match "$output" 'bond_degraded.* m1, a member of b0, is down'
assert_match "$output" 'link_flap.* its member m1 dropped 1 time'
ibv_health snapshot --timeout 60 /run/saved
verdict 2 --config /run/good.conf --sysroot /run/saved
assert_match "$output" 'rate_low.* slow: 10 Gb/s, expected at least 20'
assert_match "$output" 'bond_degraded.* m1'
wait_until file_has /run/prom 'finding.code="bond_degraded"'
ip link set p1 up
wait_until file_has /run/prom 'bond_member_up.*netdev="m1"} 1'
kill $recorder
wait $recorder
assert_status 0 ibv_health history --dir /run/history --events
assert_match "$output" 'bond_change +its member m1 has stopped working'
assert_match "$output" 'bond_change +its member m1 works again'
verdict 0 --config /run/good.conf

step "the MTU and the members against the baseline"
ip link set b0 mtu 9000
ip link set m1 nomaster
verdict 2 --config /run/good.conf
for differs in 'MTU 4096, but the baseline has 1024' 'netdev MTU 9000' 'bond members m0, but'; do
	assert_match "$output" "baseline_differs.*$differs"
done

step "a backup"
rxe_on_bond active-backup
verdict 0 rxe0
assert_eq "$output" "OK: 1 good port (up: 1 at 10 Gb/s)"
ip link set p1 down
member_is m1 down
verdict 1

step "LACP, with a partner for only one member"
rxe_on_bond "802.3ad lacp_rate fast"
bond partner "802.3ad lacp_rate fast" p0
wait_until file_has /sys/class/net/b0/bonding/ad_partner_mac '[1-9a-f]'
verdict 1
assert_match "$output" 'bond_degraded.* m1, a member of b0, is outside the aggregator'
ip link set p1 down
ip link set p1 master partner
wait_until ibv_health check --timeout 60 --min-rate 20 >/dev/null

step "LACP, with a member that its partner stops hearing"
ip link set b0 down
ip link set b0 type bond lacp_rate slow
ip link set b0 up
wait_until ibv_health check --timeout 60 --min-rate 20 >/dev/null
tc qdisc add dev m1 root blackhole
wait_until file_has /sys/class/net/m1/bonding_slave/state backup
verdict 1
assert_match "$output" 'bond_degraded.* m1, a member of b0, is out of sync'
verdict 2 --min-rate 20
tc qdisc delete dev m1 root
wait_until ibv_health check --timeout 60 --min-rate 20 >/dev/null

step "saved text"
rxe_add 2
rxe_set 2 no-carrier
for program in ibv_devinfo "ibv_devinfo -v" "rdma link"; do
	$program >/run/text
	verdict 1 --from-ibstat /run/text
	assert_match "$output" '^WARNING: rxe2/1: Down'
	verdict 0 --from-ibstat /run/text --expect-ports 2
	assert_match "$output" '^OK: 2 of 3 ports good'
done
