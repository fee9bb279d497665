# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The tour that ./build.sh demo gives.
# shellcheck source=job-lib.sh
. "$TOP/tests/vm/guests/job-lib.sh"

bold=$'\e[1m' plain=$'\e[0m'
[[ -z $NO_COLOR ]] || bold='' plain=''

heading() { printf '\n%s== %s%s\n' "$bold" "$1" "$plain"; }

# show STATUS COMMAND...: runs it as if typed. Another status ends the demo.
show() {
	local status=0

	printf '\n%s$ %s%s\n' "$bold" "${*:2}" "$plain"
	"${@:2}" || status=$?
	[[ $status -eq 0 ]] || echo "(exit status $status)"
	assert_eq "$status" "$1" "exit status"
}

heading "A node with two RDMA devices"
cat <<-TEXT
	Real:      Linux $(uname -r), its rdma_rxe driver, the patched efa
	           driver and the patched rdma-core $BASE.
	Emulated:  the machine (QEMU), the cable of rxe0 (a veth pair) and the EFA
	           adapter efa_0, a model that says nothing about AWS firmware.
TEXT
hostname node1
rxe_add 0
efa_load patched send_userspace_version=1

heading "1. ibstat does not see EFA; ibv_health lists every device"
show 0 ibstat -l
show 0 ibv_health

heading "2. A verbs program opens the EFA device, and the device learns its version"
show 0 ibv_devinfo -d efa_0
echo
echo "The device logged the driver's message at probe, then one with the version:"
echo
efa_log 0 | fold -sw 76 | sed 's/^accepted/  &/; t; s/^/    /'
assert_match "$(efa_log 0)" "extra=\"$BASE\+hostinfo"
show 0 cat /sys/class/infiniband/efa_0/host_info/versions
echo "(version, opens, live contexts, status)"

heading "3. May a job run here? The exit status tells a scheduler"
show 0 ibv_health check --expect-ports 2
echo
echo "Now the cable of rxe0 is pulled."
rxe_set 0 no-carrier
show 2 ibv_health check --expect-ports 2
rxe_set 0 up

heading "4. Which rdma-core is really driving each adapter?"
echo
echo "A program that keeps efa_0 open is started in the background."
ibv_asyncwatch -d efa_0 >/run/holder &
wait_until file_has /run/holder "async event FD"
show 0 ibv_health versions
kill $!

heading "5. Why did the job die?"
cat <<-TEXT

	A second port, rxe1, joins rxe0 on a switch (a bridge), and the recorder starts.
	ibv_rc_pingpong moves data between them, in a cgroup named as Slurm's job 4242.
TEXT
rxe_add 1
join_by_switch 0 1
mount -t tmpfs lib /var/lib
ibv_health record --timeout 1m &
pid[recorder]=$!
wait_until grep -qsr '^sample' /var/lib/ibv_health
start_job 4242
sleep 12
echo "Now the cable of rxe1 is pulled. The job stalls, and what is left of it is killed."
rxe_set 1 no-carrier
sleep 6
end_job
sleep 2
echo "The cable is put back, so the node looks well again; but the record remains."
rxe_set 1 up
sleep 3
release recorder
show 0 ibv_health explain
show 0 ibv_health history --plot incident.svg

heading "6. From a job's error line to the node"
cat <<-TEXT

	These are the stored log and histories of a real Open MPI job on four rxe devices.
	The switch dropped all that n1 sent, so no link went down and no port has a fault.
TEXT
cp -r "$TOP/tests/samples/mpi/allreduce-out100-n1" /run/mpi-job
(
	cd /run/mpi-job || exit
	show 0 grep -m2 rc_verbs_iface job.log
	show 0 ibv_health explain --log job.log --dir n0 --dir n1 --dir n2 --dir n3
)

heading "Done"
cat <<-TEXT
	The plot is ${WORK#"$TOP"/}/incident.svg.
	The programs are in build/bin and run in place: try build/bin/ibv_health on a
	node with RDMA devices. Documentation/host-info.md explains the version report.
TEXT
