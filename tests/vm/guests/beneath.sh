# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Faults beneath a port that stays Active. $1 holds the modules of modules.sh.
. "$TOP/tests/vm/guest.sh"

modules=$1
mkdir -m 777 /run/user
# Without root, since the last run.
since_last() { assert_status "$1" as_user ibv_health check --timeout 60 --state-file /run/user/state "${@:2}"; }
repair() { assert_status 0 ibv_health repaired --timeout 60; }

# rxe_on N NETDEV
rxe_on() {
	ip link set "$2" up
	rdma link add "rxe$1" type rxe netdev "$2"
	rxe_wait "$1" ACTIVE
	chmod 666 /dev/infiniband/uverbs*
}

# inject COUNT UNCORRECTABLE CORRECTABLE: bits of the status registers of 01:00.0.
inject() {
	/usr/bin/python3 - "$@" <<-'PYTHON'
		import os, struct, sys
		count, uncorrectable, correctable = (int(word, 0) for word in sys.argv[1:])
		fd = os.open("/dev/aer_inject", os.O_WRONLY)
		for _ in range(count):
		    os.write(fd, struct.pack("BBBx7I", 1, 0, 0, uncorrectable, correctable, 0, 0, 0, 0, 0))
	PYTHON
}

expect_kernel_message 'AER|PCIe Bus Error|error status/mask|\[ ?[0-9]+\] [A-Z]|TLP Header|e1000e|netdevsim'
modprobe -a crc32_generic crc32c_generic rdma_rxe veth e1000e aer_inject psample iw_cm libcrc32c

# bounces NETDEV COMMAND...: the command takes the carrier away once.
bounces() {
	local count=/sys/class/net/$1/carrier_down_count before

	before=$(<"$count")
	"${@:2}"
	wait_until file_has "/sys/class/net/$1/operstate" up
	wait_until file_has "/sys/class/net/$1/carrier" 1
	assert_eq "$(<"$count")" $((before + 1)) "drops after ${*:2}"
}

step "drivers that count no drops of a PHY are reconfigured"
rxe_on 0 eth0
ip link add tuned numrxqueues 4 numtxqueues 4 type veth peer name far numrxqueues 4 numtxqueues 4
ip link set far up
rxe_on 1 tuned
since_last 0
bounces eth0 ethtool -G eth0 rx 512
bounces eth0 ethtool -G eth0 tx 512
bounces eth0 ip link set eth0 mtu 9000
bounces tuned ethtool -L tuned tx 2
sleep 1.5 # the kernel passes on at most one link event a second
rxe_wait 0 ACTIVE
rxe_wait 1 ACTIVE
since_last 0
rdma link delete rxe1
rm /run/user/state

step "corrected PCIe errors under a RoCE port"
since_last 0
assert_eq "$output" "OK: 1 good port (up: 1 at 1 Gb/s)"
inject 20 0 0x40
since_last 0
inject 400 0 0x40
since_last 1
assert_match "$output" 'pcie_errors. rxe0: pcie_corrected_errors rose by [0-9]{3} '

step "a line that userspace wrote"
echo '<3>e1000e 0000:01:00.0: PCIe Bus Error: severity=Uncorrectable (Fatal)' >/dev/kmsg
assert_status 0 ibv_health check --timeout 60 --state-file /run/state

step "a fatal one, in the counters, the log, the history and a snapshot"
ibv_health record --interval 200ms --timeout 60 --dir /run/history --textfile /run/prom &
recorder=$!
wait_until test -s /run/prom
inject 1 0x10 0
wait_until file_has /run/prom 'finding.code="pcie_errors",severity="critical"'
wait_until file_has /run/prom 'finding.code="kernel_log",severity="critical"'
kill $recorder
wait $recorder
rxe_wait 0 ACTIVE
since_last 2
assert_match "$output" 'CRITICAL .pcie_errors. rxe0: pcie_fatal_errors rose by 1 '
assert_no_match "$output" kernel_log
assert_status 2 ibv_health check --timeout 60 --state-file /run/state
assert_match "$output" 'CRITICAL .kernel_log. rxe0: logged .*\(Fatal\)'
assert_status 2 ibv_health check --timeout 60 --state-file /run/state
assert_match "$output" 'CRITICAL .kernel_log. rxe0'
assert_match "$(ibv_health history --dir /run/history --events)" 'rxe0 +kernel_log .*\(Fatal\)'
ibv_health snapshot --timeout 60 /run/saved
assert_status 2 ibv_health check --sysroot /run/saved
assert_match "$output" 'CRITICAL .kernel_log. rxe0'
assert_no_match "$(</run/saved/dev/kmsg)" 'Linux version|NIC Link'
repair
assert_status 0 ibv_health check --timeout 60 --state-file /run/state
since_last 0
rdma link delete rxe0

step "a driver's own statistics"
insmod "$modules/statnet/statnet.ko" driver=mlx5_core \
	names=rx0_packets,rx_crc_errors_phy,tx_pause_storm_error_events,rx_prio3_pause_duration,rx_corrected_bits_phy,link_down_events_phy
statnet=/sys/module/statnet/parameters
rxe_on 1 stat0
since_last 0 rxe1 --min-rate 400
echo 9,0,0,1000,1000 >$statnet/values
since_last 0 rxe1
assert_eq "$output" "OK: 1 good port (up: 1 at 400 Gb/s)"
bounce_carrier() {
	ip -batch - < <(printf 'link set stat0 carrier %s\n' off on off on off on)
	rxe_wait 1 ACTIVE
}
bounce_carrier
since_last 0 rxe1
bounce_carrier
echo 9,0,0,1000,1000,3 >$statnet/values
since_last 2 rxe1
assert_match "$output" '^CRITICAL: rxe1/1: the link dropped 3 times'
repair
echo 9,3,1,99000000,9000000000,3 >$statnet/values
since_last 1 rxe1
for found in counter_errors.*netdev_rx_crc_errors pause_storm fec_errors congestion.*netdev_rx_prio3_pause_us; do
	assert_match "$output" "\\[$found"
done
ibv_health snapshot --timeout 60 /run/counted
assert_status 0 ibv_health check rxe1 --json --sysroot /run/counted
assert_match "$output" netdev_fec_corrected_bits
assert_no_match "$output$(</run/counted/ibv_health-snapshot/replies/stat0/ethtool)" rx0_packets

step "a call that takes three seconds costs the other ports nothing"
repair
rxe_add 5
since_last 0 rxe1 rxe5
echo 1 >$statnet/stuck
calls=$(<$statnet/calls)
{
	wait_until file_has $statnet/calls "^$((calls + 1))\$"
	sleep 3
	echo 0 >$statnet/stuck
} &
since_last 0 rxe1 rxe5
assert_eq "$output" "OK: 2 good ports (up: 1 at 10 Gb/s, 1 at 400 Gb/s)"
wait $!
rdma link delete rxe5

step "they are asked for once in ten seconds, and never behind a stuck call"
calls=$(<$statnet/calls)
ibv_health watch --interval 100ms --count 30 --timeout 60 >/dev/null
assert_eq $(($(<$statnet/calls) - calls)) 1 "calls in three seconds"
echo 1 >$statnet/stuck
# The driver polls, so some of these find its thread awake.
for _ in {1..30}; do
	assert_status 3 ibv_health check --no-open --timeout 3
done
assert_eq "$(cat /proc/[0-9]*/task/*/stat | grep -c '(ibv_health) [DR]')" 1 "threads in the kernel"
echo 0 >$statnet/stuck
wait_until ibv_health check rxe1 --timeout 60 >/dev/null
rdma link delete rxe1

step "FEC and a health reporter, on netdevsim"
mount -t debugfs none /sys/kernel/debug
insmod "$modules/netdevsim/netdevsim.ko"
echo 1 1 >/sys/bus/netdevsim/new_device
rxe_on 2 "$(basename /sys/bus/netdevsim/devices/netdevsim1/net/*)"
since_last 0 rxe2 --json
assert_match "$(tr -d ' \n' <<<"$output")" '"netdev_fec_corrected_blocks":."value":123,'
health=/sys/kernel/debug/netdevsim/netdevsim1/health
echo broken >$health/break_health
since_last 1 rxe2
assert_match "$output" 'WARNING .firmware_errors. rxe2: firmware:dummy:errors rose by 1 '
repair
since_last 0 rxe2
echo Y >$health/fail_recover
echo broken >$health/break_health || true
since_last 2 rxe2
assert_match "$output" '^CRITICAL: rxe2: its health reporter dummy is in error'
repair
since_last 2 rxe2
rdma link delete rxe2

step "two rails in one subnet"
rxe_add 3
rxe_add 4
assert_status 0 ibv_health doctor --timeout 60 rxe3 rxe4
ip address flush dev v4
ip address add 10.0.3.2/24 dev v4
assert_status 1 ibv_health doctor --timeout 60 rxe3 rxe4
assert_match "$output" 'arp_ambiguous. rxe3/1: v3 is in one subnet with v4'
ibv_health snapshot --timeout 60 --redact /run/rails
assert_match "$(ibv_health doctor --sysroot /run/rails rxe3 rxe4 || true)" 'arp_ambiguous. rxe3/1'
assert_no_match "$(</run/rails/proc/net/route)" 0003000A
# The advice is run as it stands.
eval "$(sed -n 's/^ *Run: //p' <<<"$output")" >/dev/null
assert_status 0 ibv_health doctor --timeout 60 rxe3 rxe4

step "iWARP"
insmod "$modules/siw/siw.ko"
ip address add 10.0.9.1/24 dev p4
rdma link add siw0 type siw netdev p4
assert_status 0 ibv_health check --timeout 60 siw0 --min-rate 10
assert_match "$(ibv_health --json siw0)" '"node_type": "RNIC"'
assert_match "$(ibv_health versions --timeout 60 siw0)" '^siw0: driver siw'
assert_status 0 ibv_health doctor --timeout 60 siw0
ip link set p4 down
assert_status 2 ibv_health check --timeout 60 siw0
