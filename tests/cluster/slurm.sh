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

# The tool, on a clock that the test puts forward.
install /dev/stdin "$WORK/tool" <<-EOF
	#!/bin/sh
	export SIMULATED_CLOCK=$WORK/clock.\$\$
	perl -e 'print pack "Q", shift' \$((\$(date +%s%3N) + 1000 * \$(cat $WORK/ahead))) >\$SIMULATED_CLOCK
	LD_PRELOAD=$OUT/test-bin/libsimulated-clock.so exec $OUT/bin/ibv_health "\$@"
EOF
# configure CHECK_OPTIONS [LINE...]. The scripts' clock, uptime and syslog are the test's.
configure() {
	printf '%s\n' "CHECK_OPTIONS='--sysroot $WORK/host --timeout 30 $1'" "tool=$WORK/tool" \
		"date() { echo \$((\$(command date +%s) + \$(cat $WORK/ahead))); }" \
		"logger() { shift 3; echo \"\$*\" >>$WORK/syslog; }" "${@:2}" >/etc/default/ibv_health.new
	mv /etc/default/ibv_health{.new,}
}
no_hold=HOLD_AT_DRAIN=0
echo 0 >"$WORK/ahead"
let_pass() { echo $(($(<"$WORK/ahead") + $1)) >"$WORK/ahead"; }
set_uptime() { echo "$1.00 0.00" >"$WORK/uptime"; }
set_uptime 9000
mount --bind "$WORK/uptime" /proc/uptime
restart() { rm -rf /run/ibv_health-slurm "$WORK/host/run"; }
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

configure '--min-rate 400'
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
configure '--min-rate 400' $no_hold
check
configure '--min-rate 400' $no_hold 'scontrol() { exit 9; }'
check
configure '--min-rate 400' $no_hold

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
check
rm -r /var/lib/ibv_health-slurm
burst() { raise local_link_integrity_errors 1 && check; }
keep_quiet() { let_pass "$1" && check; }
burst
keep_quiet 500
node_is '^drained.* ibv_health: CRITICAL: .*local_link'
burst
keep_quiet 500
node_is '^drained'
keep_quiet 100
node_is '^idle.* none'
keep_quiet 86400
burst
restart
check
node_is '^idle.* none'
burst
keep_quiet 600
node_is '^idle.* none'
burst
node_is '^drained.* ibv_health: CRITICAL: .*local_link.* \(drain 3 in a day; resume by hand\)$'
raise excessive_buffer_overrun_errors 1
check
restart
keep_quiet 20000
node_is '^drained.* ibv_health: CRITICAL: .*\(drain 3 in a day; resume by hand\)$'
scontrol update NodeName=n1 State=RESUME
burst
keep_quiet 600
node_is '^idle.* none'

say "Three drops, a new cable and a resume by hand"
configure '' $no_hold
raise link_downed 3
check
keep_quiet 3600
node_is '^drained.* ibv_health: CRITICAL: mlx5_1/1: the link dropped 3 times'
raise link_downed 1
scontrol update NodeName=n1 State=RESUME
check
keep_quiet 60
node_is '^idle.* none'
logged "n1 was resumed by hand"

say "A resume by hand hides nothing that is still wrong"
configure '--min-rate 400' $no_hold
check_broken
scontrol update NodeName=n1 State=RESUME
check
node_is '^drained.* ibv_health: CRITICAL: mlx5_1/1.*200'
check_mended

say "A rise that comes while the controller is silent drains at the next run"
raise local_link_integrity_errors 1
kill -STOP "$(</run/slurmctld.pid)"
! check || fail "the health check did not notice the silence"
kill -CONT "$(</run/slurmctld.pid)"
await '^idle'
keep_quiet 60
node_is '^drained.* ibv_health: CRITICAL: .*local_link'
keep_quiet 600
node_is '^idle.* none'

say "Drains at boot are not counted, and end at the first good verdict"
configure '--expect-ports 2' RESUME_ON=
rm -r /var/lib/ibv_health-slurm
for _ in 1 2 3 4; do
	restart
	set_uptime 40
	echo '2: INIT' >"$port/state"
	check
	node_is '^drained.* ibv_health: CRITICAL: .*not active \(mlx5_1/1\)$'
	set_uptime 400
	echo '4: ACTIVE' >"$port/state"
	check
	node_is '^idle.* none'
done

say "No user can hold the lock, not even one that an older release left"
configure '--min-rate 400' $no_hold
chmod 644 /run/ibv_health-slurm/n1.lock
as_nobody() { setpriv --reuid nobody --regid nogroup --clear-groups "$@"; }
exec 8</run/ibv_health-slurm/n1.lock
as_nobody flock 8
check_broken
node_is '^drained.* ibv_health: CRITICAL'
exec 8<&-
! as_nobody flock -n /run/ibv_health-slurm/n1.lock true 2>/dev/null || fail "nobody got the lock"
check_mended

say "A full /run drains no good node, and spares no bad one"
restart
mkdir /run/ibv_health-slurm
mount -t tmpfs -o size=4k full /run/ibv_health-slurm
! head -c 1M /dev/zero >/run/ibv_health-slurm/filler 2>/dev/null || fail "it is not full"
check
check
node_is '^idle'
check_broken
node_is '^drained.* ibv_health: CRITICAL'
umount /run/ibv_health-slurm
check_mended

say "128 prologs at once refuse no job"
configure '--min-rate 400' $no_hold "tool=$OUT/bin/ibv_health"
restart
prologs=()
for id in {1001..1128}; do
	env -i SLURMD_NODENAME=n1 SLURM_JOB_ID="$id" "$contrib/slurm-prolog.sh" &
	prologs+=($!)
done
for prolog in "${prologs[@]}"; do wait "$prolog"; done
node_is '^idle'
restart

say "The epilog logs what a job's ports carried and lost"
configure '--min-rate 400' $no_hold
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
for line in "CHECK_OPTIONS=--min-rat" "if then" HOLD_AT_DRAIN=3x; do
	configure '' "$line"
	! check || fail "the health check accepts $line"
	job "touch $WORK/ran"
	rm "$WORK/ran"
done

say "A site's script that fails keeps the node drained, also under our drain"
configure '--min-rate 400' $no_hold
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

say "A node without an adapter is left alone"
configure "--exclude mlx5_*" $no_hold
restart
check
check
node_is '^idle'

say "Unknown drains when it lasts, and the settings are heeded"
echo garbage >"$port/state"
configure '' DRAIN_ON=CRITICAL
check
check
node_is '^idle'
restart
configure '' $no_hold
check
node_is '^idle'
check
node_is '^drained.* ibv_health: UNKNOWN'
echo '4: ACTIVE' >"$port/state"
configure '' $no_hold RESUME_ON=
check
node_is '^drained'

say "A node that stops responding while it is drained"
echo SlurmdTimeout=6 >>/etc/slurm/slurm.conf
scontrol reconfigure
sleep 2
kill "$(</run/slurmd.pid)"
until scontrol show node n1 | grep -q State=DOWN; do sleep 0.5; done
slurmd -D -N n1 &>>"$WORK/slurmd.log" &
configure '' $no_hold
if slurm_is_at_least 23.02; then
	await '^drained ibv_health: UNKNOWN.* : Not responding$'
	check
	await '^idle '
else
	await '^drained ibv_health: UNKNOWN'
	check
	await '^down Went down while drained'
fi
