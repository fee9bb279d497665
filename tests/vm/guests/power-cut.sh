# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# power-cut.sh quiet|event: records on the disk, and then resets the machine
# without a sync. The console gets the time of that.
. "$TOP/tests/vm/guest.sh"

modprobe -a virtio_blk crc32c_generic ext4
# Nothing reaches the disk unless it is synced.
sysctl -qw vm.dirty_writeback_centisecs=0
mkdir /run/disk
wait_until test -b /dev/vda
mount -o commit=600 /dev/vda /run/disk
rxe_add 0
date -s 14:10 >/dev/null # far from the end of an hour, when a segment is compressed

ibv_health record --dir /run/disk/history --interval 0.5 --timeout 1m &
# await_sync: returns when the disk is next written to, with that time in $synced.
await_sync() {
	local before

	writes
	before=$written
	wait_until has_written
	synced=${EPOCHREALTIME/./}
}
writes() { read -r _ _ _ _ written _ </sys/block/vda/stat; }
has_written() { writes && ((written > before)); }

wait_until grep -qsr '^sample' /run/disk/history
echo "never synced" >/run/disk/control
await_sync
if [[ $1 == event ]]; then
	# The cut comes before the next regular sync is due.
	ip link set p0 down
	wait_until grep -qsr '^event.rxe0.*state_change' /run/disk/history
	sleep 0.5
else
	for _ in 1 2 3 4; do
		last=$synced
		sleep 1
		await_sync
		echo "synced after $(((synced - last) / 1000)) ms"
		((synced - last <= 5000000)) || fail "that is over 5 s"
	done
	sleep 2
fi
echo "cut at ${EPOCHREALTIME%???}"
echo b >/proc/sysrq-trigger
