# shellcheck shell=bash source=holders-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# A job that moves data between rxe0 and rxe1, each on its own cable to a bridge.
. "$TOP/tests/vm/guests/holders-lib.sh"

# Since 6.12 rxe logs each failed work request.
expect_kernel_message 'rxe[0-9]: qp#[0-9]+ .*non-flush error status'

# join_by_switch N...: both ends are addresses of this one kernel.
join_by_switch() {
	local n

	modprobe bridge
	sysctl -qw net.ipv4.conf.all.{accept_local=1,arp_ignore=1,rp_filter=0}
	ip link set lo up
	ip link add switch up type bridge
	for n; do ip link set "p$n" master switch; done
}

# start_job ID: without a link an end fails or hangs, by where its message was.
start_job() {
	local pingpong=(ibv_rc_pingpong -g 1 -e -s 16384 -n 100000000 -p $((20000 + $1)))

	# rxe frees a queue pair whose packets still wait for ARP, and the kernel panics as it drops them.
	ip neighbour replace 10.0.1.1 dev v0 lladdr "$(</sys/class/net/v1/address)" nud permanent
	ip neighbour replace 10.0.0.1 dev v1 lladdr "$(</sys/class/net/v0/address)" nud permanent
	in_job "$1" "${pingpong[@]}" -d rxe0 &>>"$WORK/job.out" &
	pid[server]=$!
	wait_until grep -Eq ":$(printf %04X $((20000 + $1))) 0+:0000 0A" /proc/net/tcp /proc/net/tcp6
	in_job "$1" "${pingpong[@]}" -d rxe1 127.0.0.1 &>>"$WORK/job.out" &
	pid[client]=$!
	wait_until has_sent $(($(</sys/class/net/v1/statistics/tx_bytes) + 100000))
}

has_sent() { (($(</sys/class/net/v1/statistics/tx_bytes) > $1)); }

# end_job: as a scheduler ends the ranks that are left.
end_job() {
	kill "${pid[server]}" "${pid[client]}" 2>/dev/null || true
	wait "${pid[server]}" "${pid[client]}" || true
}
