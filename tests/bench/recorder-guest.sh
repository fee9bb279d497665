# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The guest's part of recorder.bench. $1 is node_exporter, $2 Python.
# It has 16 rxe ports: with 64, an emulated CPU cannot serve all rivals each second.
# shellcheck source=../vm/guest.sh
. "$TOP/tests/vm/guest.sh"

# commands ARGUMENT...: the device's admin commands in 20 s of that, after its first readings.
commands() {
	local before

	ibv_health "$@" >/dev/null &
	sleep 5.5
	before=$(efa_commands 0)
	sleep 20
	echo $(($(efa_commands 0) - before))
	kill $!
	wait $!
}

efa_load patched
{
	commands record --dir "$TMPDIR/efa"
	commands watch
} >"$WORK/commands"
rmmod efa

# Not dummy links: the kernel logs each query of their unknown speed.
modprobe -a crc32_generic rdma_rxe veth
for n in {1..8}; do
	echo "link add v$n type veth peer name p$n"
	printf 'link set %s up\n' "v$n" "p$n"
done | ip -batch -
# node_exporter reads a port without counters/ only under a name of Intel's.
for link in {v,p}{1..8}; do echo "link add irdma_$link type rxe netdev $link"; done | rdma -b -
ip link set lo up

PYTHONPATH=$TOP/tests "$2" -B "$TOP/tests/bench/recorder_cpu.py" "16 rxe ports" "$TMPDIR" "$1"
