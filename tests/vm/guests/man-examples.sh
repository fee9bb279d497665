# shellcheck shell=bash source=selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Runs the shell examples of each page, on rxe devices with the names that they use.
. "$TOP/tests/vm/guests/selftest-lib.sh"

rxe_pair
# Two rails in one subnet, set up as doctor advises.
sysctl -qw net.ipv4.conf.all.{arp_ignore=1,arp_announce=2,rp_filter=2}
rdma dev set rxe0 name mlx5_0
rdma dev set rxe1 name mlx5_1
rxe_add 3
rdma dev set rxe3 name mlx5_3
efa_load patched send_userspace_version=1
ulimit -l unlimited
mount -t tmpfs lib /var/lib
mkdir -p /var/lib/prometheus/node-exporter /run/user-files
cd /run/user-files
date -s 14:10 >/dev/null # for history --since 14:00
ibstat >saved.txt
env ibv_health snapshot node17-snapshot
printf '#!/bin/sh\nsleep 5\n' >job
chmod +x job
cp "$TOP/tests/samples/mpi/allreduce-out100-n1/job.log" slurm-4242.out
printf 'node1: lldp.v0.%s\n' via=LLDP chassis.name=leaf0 port.ifname=swp1 >fabric.txt
env ibv_health review --json >answers.txt || true
mkdir copies
ln -s /var/lib/ibv_health copies/n1
ln -s /var/lib/ibv_health copies/n2

# The cluster is this one node, and nobody is there to press Ctrl-C.
pdsh() { "${@:3}" | sed 's/^/node1: /'; }
clush() {
	while [[ $1 != ib* ]]; do
		[[ $1 != -N ]] || local label=
		shift
	done
	"$@" | sed "s/^/${label-node1: }/"
}
srun() { "${@:3}"; }
numactl() { "${@:3}"; }
ibv_health() {
	local status=0 expected=0 more=()

	case $* in
	watch*port_xmit* | history*symbol_error*) expected=1 ;; # rxe has no such counters
	versions*yesterday*) expected=1 ;; # the record began today
	watch* | record*) more=(--count 3) ;;
	check*--min-rate* | check*--gpu* | *--min-bandwidth*) expected=2 ;; # rxe is slow
	esac
	[[ $* != *--timeout* ]] && more+=(--timeout 2m)
	command ibv_health "$@" "${more[@]}" 2>errors || status=$?
	echo "$status: ibv_health $*" >>"$WORK/ran"
	# This node is no model, but each review must come to a verdict.
	[[ ${1:-} != review || $status -gt 2 ]] || expected=$status
	if [[ $status -ne $expected ]] || grep -- --help errors >&2; then
		fail "'ibv_health $*' exited $status: $(<errors)"
	fi
}
kill() { wait "$1"; }

for page in "$TOP"/ibv_health/man/ibv_health{-record,{,-[!r]*},-review,-repaired}.8.md; do
	step "${page##*/}"
	: >"$WORK/ran"
	eval "$(awk '/^# / { on = /EXAMPLES/ } on && /^```/ { code = !code; next }
		on && (code || /^(\t|    )/)' "$page")" >>"$WORK/stdout"
	[[ -s $WORK/ran ]] || fail "no example ran"
	cat "$WORK/ran"
done
