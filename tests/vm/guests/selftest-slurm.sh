# shellcheck shell=bash source=selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# selftest-slurm.sh SLURM_ROOT: node nN has the address 127.0.0.N and the device
# rxeN. A bridge joins those, by link-local IPv6.
. "$TOP/tests/vm/guests/selftest-lib.sh"

modprobe -a overlay bridge nf_tables
mkdir -p /run/usr/sbin
ln -s slurmstepd-wlm /run/usr/sbin/slurmstepd
mount -t overlay overlay /usr -o "lowerdir=/run/usr:$1/usr:/usr"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # or getaddrinfo finds no configured address
ip link add switch up type bridge
echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
for n in 1 2 3 4; do
	rxe_add $n
	ip link set p$n master switch
done

export SLURM_CONF=/run/slurm.conf IBV_HEALTH=/run/node-tool
cat >$SLURM_CONF <<-'CONF'
	ClusterName=guest
	SlurmctldHost=localhost(127.0.0.1)
	MessageTimeout=100
	SlurmUser=root
	AuthType=auth/none
	CredType=cred/none
	ProctrackType=proctrack/pgid
	StateSaveLocation=/run/slurmctld
	SlurmdSpoolDir=/run/slurmd-%n
	SlurmdPidFile=/run/slurmd-%n.pid
	NodeName=n[1-4] NodeAddr=127.0.0.[1-4] NodeHostname=localhost Port=[7001-7004]
	PartitionName=all Nodes=ALL Default=YES
CONF
echo CgroupPlugin=cgroup/v1 >/run/cgroup.conf # the other needs systemd
cat >$IBV_HEALTH <<-'TOOL'
	#!/bin/bash
	n=${SLURMD_NODENAME#n}
	[[ $2 != --listen ]] || set -- "$1" "$2" "127.0.0.$n:$3" "${@:4}"
	exec ibv_health "$@" "rxe$n"
TOOL
chmod +x $IBV_HEALTH
printf '[severity]\ncounter_errors = notice\n' >/run/lenient.conf

slurmctld-wlm -D &>slurmctld.log &
for n in 1 2 3 4; do slurmd-wlm -D -N n$n &>slurmd-$n.log & done
all_idle() {
	! grep 'initialization failed\|fatal' slurm*.log || fail "Slurm did not start"
	[[ $(sinfo -h -o '%T %D') == 'idle 4' ]]
}
wait_until all_idle

ring=(salloc --quiet -N 4 "$OUT/ibv_health/contrib/slurm-selftest.sh"
	--gid-index 0 --duration 20ms --timeout 5m --config /run/lenient.conf)

step "four good nodes"
assert_status 0 "${ring[@]}"
assert_match "$output" '^OK: every rail of 4 nodes passed$'

step "one gets no RoCE packet"
nft 'add table inet t; add chain inet t in { type filter hook input priority 0; };
	add rule inet t in iifname v3 udp dport 4791 drop'
assert_status 2 "${ring[@]}"
echo "$output"
assert_eq "$(grep -Eo '^[A-Z]+ n[^:]*' <<<"$output")" $'BAD n3 rxe3/1, with n2 rxe2/1\nBAD n3 rxe3/1, with n4 rxe4/1'
