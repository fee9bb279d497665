# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# A dead admin queue, and the failed opens that are none, without the device's counters.
. "$TOP/tests/vm/guest.sh"

node=/dev/infiniband/uverbs0

in_netns() { unshare --net --mount sh -c 'mount -t sysfs sysfs /sys && exec "$@"' - "$@"; }

# verdict STATUS [WRAPPER...]
verdict() { assert_status "$1" in_netns "${@:2}" ibv_health check --timeout 60 --json; }

# not_dead CODE: the last verdict has that finding, and does not blame the queue.
not_dead() {
	assert_match "$output" "\"$1\""
	assert_no_match "$output" efa_admin_queue_dead
}

step "a healthy device"
efa_load patched send_userspace_version=1
chmod 666 $node
in_netns test ! -e /sys/class/infiniband/efa_0/ports/1/hw_counters
verdict 0
not_dead rx_drops
assert_no_match "$output" no_completion_cmds
in_netns ibv_health snapshot --timeout 60 /run/saved
[[ ! -e /run/saved/sys/class/infiniband/efa_0/hw_counters ]] || fail "the snapshot has the directory"

step "a snapshot replays netlink's counters and what verbs said"
efa_counter 0 rx_drops 77
in_netns ibv_health snapshot --timeout 60 --open /run/opened
verdict 0
live=$output
efa_counter 0 rx_drops 78
assert_status 0 ibv_health check --timeout 60 --json --sysroot /run/opened
assert_eq "$output" "$live" "the replay"
assert_match "$output" '"value": 77,'
assert_match "$output" '"mtu_bytes": 4096'

step "no permission"
chmod 600 $node
verdict 0 setpriv --reuid=65534 --regid=65534 --clear-groups
not_dead verbs_unavailable

step "no node, and a node whose opening gives ENODEV"
mv $node /dev/hidden
verdict 0
not_dead verbs_unavailable
mknod $node c 10 99
verdict 2
not_dead device_open_failed
mv /dev/hidden $node

step "no provider"
config=$OUT/etc/libibverbs.d
mount -t tmpfs none "$config"
verdict 0
not_dead verbs_unavailable
umount "$config"

step "a dead admin queue"
expect_kernel_message 'efa'
efa_mode 0 hang
ibv_devinfo -d efa_0 &>/dev/null || true
wait_until file_has /sys/class/infiniband/efa_0/host_info/state failed
assert_status 2 ibv_health check --timeout 60
assert_match "$output" "CRITICAL .kernel_log. efa_0: logged .* ago: .*didn't send any completion"
assert_status 2 in_netns ibv_health check --timeout 60
assert_match "$output" '^CRITICAL: efa_0: the admin queue is dead: the driver refuses'
assert_status 2 in_netns ibv_health doctor --timeout 60
assert_match "$output" 'CRITICAL \[efa_admin_queue_dead\]'
