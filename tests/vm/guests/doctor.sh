# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Causes each of doctor's faults that a guest can have, and mends it as told.
. "$TOP/tests/vm/guest.sh"

# finds STATUS 'CODE...' [WRAPPER...]: doctor has just these codes above a notice.
finds() {
	local line codes=()

	assert_status "$1" "${@:3}" ibv_health doctor --timeout 60
	while read -r line; do
		[[ $line =~ ^(WARNING|UNKNOWN|CRITICAL)\ \[([a-z_]+)\] ]] || continue
		[[ " ${codes[*]} " == *" ${BASH_REMATCH[2]} "* ]] || codes+=("${BASH_REMATCH[2]}")
	done <<<"$output"
	assert_eq "${codes[*]}" "$2" "the codes in"$'\n'"$output"$'\n'
}

# says REGEX, of the last output. It spares starting grep.
says() { [[ $output =~ $1 ]] || fail "no '$1' in:"$'\n'"$output"; }

# follow_advice: runs the command that the last output gives.
follow_advice() {
	local pattern=$'[Rr]un: ([^\n]*)'

	says "$pattern"
	eval "${BASH_REMATCH[1]}"
}

# save NAME [WRAPPER...]: a snapshot, and what the guest prints at that moment.
save() {
	local dir=/run/snapshots/$1

	shift
	mkdir -m 777 "$dir"
	"$@" ibv_health snapshot --timeout 60 "$dir/root"
	"$@" ibv_health --timeout 60 >"$dir/listing"
	"$@" ibv_health versions --timeout 60 --json >"$dir/versions.json"
	"$@" ibv_health doctor --timeout 60 --no-open --json >"$dir/doctor.json" || true
}

# in_netns COMMAND...: as a container sees the host.
in_netns() { unshare --net --mount sh -c 'mount -t sysfs sysfs /sys && exec "$@"' - "$@"; }

node_of() {
	local entry

	for entry in /sys/class/infiniband_verbs/uverbs*; do
		[[ $(<"$entry/ibdev") != "$1" ]] || echo "/dev/infiniband/${entry##*/}"
	done
}

mkdir /run/snapshots

step "an adapter without its driver"
finds 3 "no_devices pci_without_device"
says 'ib_core is not loaded'
says 'function 0000:00:10.0 \(1d0f:efa0, driver none\)'
says 'Run: modprobe efa'

step "a healthy host"
efa_load patched
rxe_add 0
rxe_add 1
finds 0 ""
says 'open +OK +3 of 3 devices opened'
says 'roce +OK +2 of 2 ports up, 2 with an address'
says 'nothing is hidden'
says "ibstat +OK +[^ ]*/bin/ibstat is not a link to ibv_health"
says 'NOTICE \[efa_reporting_off\] efa_0: .*send_userspace_version is off'
assert_eq "$(efa_log 0 | wc -l)" 1 "HOST_INFO messages, the one at probe included"

echo 1 >/sys/module/efa/parameters/send_userspace_version
efa-report efa_0
ulimit -l unlimited
finds 0 "" as_user
says 'version reporting works on 1 of 1 device'
assert_no_match "$output" NOTICE

ibv_asyncwatch -d rxe0 >/run/holder &
holder=$!
wait_until file_has /run/holder 'async event FD'
save healthy env TOKEN=SECRET
kill "$holder"
wait "$holder" || true
assert_status 1 grep -rE 'SECRET|-d.rxe0' /run/snapshots/healthy/root

step "locked memory"
ulimit -S -l 64
finds 1 memlock_low as_user
says 'RLIMIT_MEMLOCK is 64 KiB'
finds 0 "" as_user --inh-caps +ipc_lock --ambient-caps +ipc_lock
finds 1 memlock_low unshare --user --map-root-user
says 'does not count in a user namespace'
follow_advice

step "device nodes"
node=$(node_of rxe0)
chmod 600 "$node"
finds 2 device_node_denied as_user
says "rxe0: this user may not open $node"
follow_advice
mv "$node" /dev/kept
finds 2 device_node_missing
says "rxe0: $node is missing"
mknod "$node" c 1 3
finds 2 "device_open_failed device_node_missing"
says 'Mend its device node first'
says "is not this device's node"
mv /dev/kept "$node"

step "a pod that was given one node"
# in_pod COMMAND...
in_pod() {
	# shellcheck disable=SC2016
	unshare --mount bash -ec 'cp -a "$0" /dev/kept; mount -t tmpfs none /dev/infiniband; mv /dev/kept "$0"; "$@"' "$node" "$@"
}
finds 0 "" in_pod
assert_status 2 in_pod ibv_health check --timeout 60 --expect-ports 2
assert_match "$output" '^CRITICAL: 1 good port, expected 2'

step "providers"
config=$OUT/etc/libibverbs.d
rxe=("$OUT"/lib/librxe-rdmav*.so)
mkdir /run/config /run/lib
cp "$config/efa.driver" /run/config
mount --bind /run/config "$config"
finds 2 provider_missing
says 'rxe1: the rxe provider is not loaded: no readable rxe.driver'
follow_advice
finds 0 "" as_user

echo 'driver /run/lib/librxe' >/run/config/rxe.driver
finds 2 provider_missing
says 'not installed: there is no /run/lib/librxe-rdmav'
cp "${rxe[0]}" /run/lib/librxe-rdmav25.so
finds 2 provider_missing
says 'from another release than libibverbs: found /run/lib/librxe-rdmav25.so'
echo damaged >"/run/lib/${rxe[0]##*/}"
finds 2 provider_missing
says 'no provider that libibverbs could load'
mv /run/lib/librxe-rdmav25.so /run/lib/librxe.so.1.0.44.0
ln -sf librxe.so.1.0.44.0 "/run/lib/${rxe[0]##*/}"
finds 1 provider_mismatch
says 'rxe is from 44.0'
umount "$config"

step "no libibverbs"
mapfile -t libraries < <(realpath "$OUT/lib/libibverbs.so.1" /usr/lib/*/libibverbs.so.1 | sort -u)
touch /run/empty
for library in "${libraries[@]}"; do mount --bind /run/empty "$library"; done
assert_status 0 ibv_health check --timeout 60 --expect-ports 2
says 'judged from sysfs, because libibverbs cannot be loaded'
finds 2 provider_missing
says 'Install libibverbs1'
assert_status 2 ibv_health selftest rxe0 --timeout 60
says 'libibverbs\.so\.1: '
umount "${libraries[@]}"

step "a network namespace"
finds 1 netdev_missing in_netns
says 'rxe0/1: its netdev v0 is not in this network namespace'
says 'NOTICE \[namespace_hides\] sysfs has no counters'

step "RoCE"
ip link set v1 mtu 9000
finds 1 mtu_mismatch
says 'rxe0/1: MTU 1024, but rxe1/1 has 4096'
ip -4 address flush dev v0
finds 1 mtu_mismatch
says 'NOTICE \[gid_missing\] rxe0/1: v0 has only a link-local address'
ip address flush dev v0
finds 1 "gid_missing mtu_mismatch"

step "several faults, in a user's snapshot"
chmod 600 "$(node_of efa_0)"
ulimit -S -l 64
save faulty as_user
for code in device_node_denied memlock_low gid_missing mtu_mismatch; do
	file_has /run/snapshots/faulty/doctor.json "$code" || fail "the guest lacks $code"
done
tar -C /run -cf "$WORK/snapshots.tar" snapshots

step "devices that another namespace has to itself"
wait_until rdma system set netns exclusive
finds 3 no_devices in_netns
says 'the device efa_0 is in another network namespace'

step "a device that stops answering"
expect_kernel_message 'efa_0: '
efa_mode 0 hang
efa-raw "$(node_of efa_0)" 1.0-test
assert_status 2 ibv_health doctor --timeout 60 efa_0
says 'CRITICAL \[efa_admin_queue_dead\]'
says 'CRITICAL \[device_open_failed\]'
says 'WARNING \[efa_reporting_failed\]'
