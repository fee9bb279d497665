# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# A one-node Slurm runs the shipped health check, prolog and epilog on a fixture host.
# shellcheck source=slurm-rig.sh
. "$TOP/tests/cluster/slurm-rig.sh"

program=$contrib/slurm-health-check.sh
mkdir -p /etc/rdma/slurm-{prolog,epilog}.d /etc/slurm/prolog.d
ln -s "$contrib/slurm-prolog.sh" /etc/slurm/prolog.d/rdma
cat >/etc/slurm/slurm.conf <<-EOF
	ClusterName=test
	SlurmctldHost=localhost(127.0.0.1)
	SlurmUser=root
	AuthType=auth/none
	CredType=cred/none
	ProctrackType=proctrack/linuxproc
	TaskPlugin=task/none
	StateSaveLocation=/run/slurmctld
	SlurmdSpoolDir=/run/slurmd
	HealthCheckProgram=$program
	HealthCheckInterval=1
	Prolog=/etc/slurm/prolog.d/*
	Epilog=$contrib/slurm-epilog.sh
	PrologFlags=Alloc
	MpiDefault=none
	ReturnToService=1
	NodeName=n1 NodeAddr=127.0.0.1 NodeHostname=localhost
	PartitionName=all Nodes=ALL Default=YES
EOF

PYTHONPATH=$TOP/tests "$PYTHON" -c 'import fixture, sys; fixture.Host(sys.argv[1]).add_devices(2)' "$WORK/host"
port=$WORK/host/sys/class/infiniband/mlx5_1/ports/1

# configure CHECK_OPTIONS [LINE...]. The scripts' clock and syslog are the test's.
configure() {
	printf '%s\n' "CHECK_OPTIONS='--sysroot $WORK/host --timeout 30 $1'" \
		"date() { echo \$((\$(command date +%s) + \$(cat $WORK/ahead))); }" \
		"logger() { shift 3; echo \"\$*\" >>$WORK/syslog; }" "${@:2}" >/etc/default/ibv_health.new
	mv /etc/default/ibv_health{.new,}
}
at_once=(QUIET_SECONDS=0 HOLD_AT_DRAIN=0)
echo 0 >"$WORK/ahead"
let_pass() { echo $(($(<"$WORK/ahead") + $1)) >"$WORK/ahead"; }
restart() { rm -r /run/ibv_health-slurm; }
logged() { grep -Eq -- "$1" "$WORK/syslog" || fail "line ${BASH_LINENO[0]}: '$1' is not in: $(<"$WORK/syslog")"; }
set_rate() { echo "$1" >"$port/rate"; }
raise() { echo $(($(<"$port/counters/$1") + $2)) >"$port/counters/$1"; }
break_port() { set_rate '200 Gb/sec (2X NDR)'; }
mend_port() { set_rate '400 Gb/sec (4X NDR)'; }
node() { echo "$(sinfo -h -n n1 -o %T) $(reason)"; }
reason() { sinfo -h -n n1 -o %E; }
check() { env -i SLURMD_NODENAME=n1 "$program"; }
check_broken() { break_port && check; }
check_mended() { mend_port && check; }
node_is() { [[ $(node) =~ $1 ]] || fail "line ${BASH_LINENO[0]}: n1 is '$(node)', not '$1'"; }
await() {
	local deadline=$((SECONDS + 120))

	until [[ $(node) =~ $1 ]]; do
		((SECONDS < deadline)) || node_is "$1"
		sleep 0.2
	done
}

configure '--min-rate 400' QUIET_SECONDS=2
slurmctld -D &>"$WORK/slurmctld.log" &
slurmd -D -N n1 &>"$WORK/slurmd.log" &

say "slurmd drains and resumes the node"
await '^idle none'
break_port
await '^drained ibv_health: CRITICAL: mlx5_1/1.*200'
mend_port
await '^idle none'

# From here on the test runs the program, and so knows when it has run.
sed -i '/^HealthCheck/d' /etc/slurm/slurm.conf
scontrol reconfigure
sleep 2
while pgrep -f "$program" >/dev/null; do sleep 0.2; done

say "A healthy node asks Slurm nothing"
configure '--min-rate 400' "${at_once[@]}"
check
configure '--min-rate 400' "${at_once[@]}" 'scontrol() { exit 9; }'
check
configure '--min-rate 400' "${at_once[@]}"

say "Another's drain keeps its reason, and stays"
scontrol update NodeName=n1 State=DRAIN Reason='fan, not ibv_health: x'
check_broken
node_is '^drained fan, not'
check_mended
node_is '^drained fan, not'
scontrol update NodeName=n1 State=RESUME

say "So does ours, once someone has taken it over"
check_broken
node_is '^drained.* ibv_health: '
scontrol update NodeName=n1 State=DRAIN Reason='cable on order'
check_mended
node_is '^drained.* cable on order'
scontrol update NodeName=n1 State=RESUME

say "The reason follows the finding, and the resume survives a restart"
check_broken
set_rate '100 Gb/sec (1X NDR)'
check
node_is '^drained.* ibv_health: .* 100 Gb/s'
restart
check_mended
node_is '^idle.* none'

say "No reason of ours stays on a node that a person has resumed"
check_broken
scontrol update NodeName=n1 State=RESUME
check_mended
node_is '^idle.* none'

say "A node that is also down stays down"
check_broken
scontrol update NodeName=n1 State=DOWN Reason="$(reason)"
check_mended
node_is '^down.* Went down while drained'
scontrol update NodeName=n1 State=RESUME

say "What Slurm appends is kept, and is what remains"
check_broken
scontrol update NodeName=n1 State=DOWN Reason="$(reason) : ResumeTimeout reached"
set_rate '100 Gb/sec (1X NDR)'
check
node_is ' 100 Gb/s.* 400 : ResumeTimeout reached$'
check_mended
node_is '^down\S* ResumeTimeout reached$'
scontrol update NodeName=n1 State=RESUME

say "It holds nothing back once the node is up again, but a person's note does"
for note in 'Not responding : reboot issued/^idle.* none' 'cable on order/^drained\S* cable on order$'; do
	check_broken
	scontrol update NodeName=n1 State=DRAIN Reason="$(reason) : ${note%%/*}"
	check_mended
	node_is "${note#*/}"
done
scontrol update NodeName=n1 State=RESUME

say "Bursts of errors: ten quiet minutes resume it, until the third drain in a day"
configure ''
rm -r /var/lib/ibv_health-slurm
burst() { raise local_link_integrity_errors 1 && check; }
keep_quiet() { check && let_pass "$1" && check; }
burst
keep_quiet 500
node_is '^drained.* ibv_health: CRITICAL: .*local_link'
burst
keep_quiet 500
node_is '^drained'
keep_quiet 100
node_is '^idle.* none'
let_pass 86400
burst
restart
keep_quiet 500
node_is '^drained'
keep_quiet 100
burst
keep_quiet 600
node_is '^idle.* none'
burst
node_is '^drained.* ibv_health: CRITICAL: .*local_link.* \(drain 3 in a day; resume by hand\)$'
raise excessive_buffer_overrun_errors 1
check
restart
keep_quiet 200000
node_is '^drained.* ibv_health: CRITICAL: .*overrun.* \(drain 3 in a day; resume by hand\)$'
let_pass -200000
scontrol update NodeName=n1 State=RESUME
burst
keep_quiet 600
node_is '^idle.* none'

say "The epilog logs what a job's ports carried and lost"
configure '--min-rate 400' "${at_once[@]}"
# job COMMAND: returns once its epilog has run, with its number in $job.
job() {
	await '^idle '
	job=$(sbatch --parsable --no-requeue -o /dev/null --wrap "$1")
	until [[ -z $(squeue -h -j "$job") ]]; do sleep 0.2; done
}
raise port_xmit_data 7
job "echo 1007 >$port/counters/port_xmit_data; echo 2 >$port/counters/port_rcv_errors"
logged "^n1: job $job: OK: 2 good ports"
logged "^n1: job $job: TRAFFIC mlx5_1/1 ms=[0-9]+ rx_bytes=0 tx_bytes=4000 .* errors=2 port_rcv_errors=2$"
logged "^n1: job $job: TRAFFIC mlx5_0/1 .* tx_bytes=0 .* errors=0$"
[[ -z $(find /run/ibv_health-slurm -name '*job*') ]] || fail "the job's counters are left behind"

say "The prolog refuses a job, with a drain that the health check lifts"
break_port
job "touch $WORK/ran"
[[ ! -e $WORK/ran ]] || fail "the job ran"
logged "job $job is refused: CRITICAL"
await '^drained.* ibv_health: CRITICAL: mlx5_1/1.* 400$'
check_mended

say "Typing errors in the settings refuse no job and drain nothing"
for line in "CHECK_OPTIONS=--min-rat" "if then" QUIET_SECONDS=10m; do
	configure '' "$line"
	! check || fail "the health check accepts $line"
	job "touch $WORK/ran"
	rm "$WORK/ran"
done

say "A site's script that fails keeps the node drained, also under our drain"
configure '--min-rate 400' "${at_once[@]}"
printf '#!/bin/sh\nexit 7\n' | install /dev/stdin /etc/rdma/slurm-epilog.d/gpu
job "echo '200 Gb/sec (2X NDR)' >$port/rate; $program"
await '^drained.* ibv_health: CRITICAL: .* : Epilog error$'
check_mended
node_is '^drained\S* Epilog error$'
scontrol update NodeName=n1 State=RESUME
mv /etc/rdma/slurm-{epilog,prolog}.d/gpu
job "touch $WORK/ran"
[[ ! -e $WORK/ran ]] || fail "the job ran"
check
await '^drained\S* Prolog error$'
rm /etc/rdma/slurm-prolog.d/gpu
scontrol update NodeName=n1 State=RESUME

say "A usage error neither drains nor resumes"
restart
configure --min-rat
! check || fail "a usage error is a success"
node_is '^idle'
scontrol update NodeName=n1 State=DRAIN Reason='ibv_health: CRITICAL: earlier'
! check || fail "a usage error is a success"
node_is '^drained.* earlier'
scontrol update NodeName=n1 State=RESUME

say "Unknown drains, and the settings are heeded"
configure "--exclude mlx5_*" DRAIN_ON=CRITICAL
check
node_is '^idle'
configure "--exclude mlx5_*" "${at_once[@]}"
check
node_is '^drained.* ibv_health: UNKNOWN'
configure '' "${at_once[@]}" RESUME_ON=
check
node_is '^drained'

say "A node that stops responding while it is drained"
echo SlurmdTimeout=6 >>/etc/slurm/slurm.conf
scontrol reconfigure
sleep 2
kill "$(</run/slurmd.pid)"
until scontrol show node n1 | grep -q State=DOWN; do sleep 0.5; done
slurmd -D -N n1 &>>"$WORK/slurmd.log" &
configure '' "${at_once[@]}"
if slurm_is_at_least 23.02; then
	await '^drained ibv_health: UNKNOWN.* : Not responding$'
	check
	await '^idle '
else
	await '^drained ibv_health: UNKNOWN'
	check
	await '^down Went down while drained'
fi
