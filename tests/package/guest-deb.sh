# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Runs the installed packages: $1 is a root with only ibv-health, $2 one with
# them all, and $3 the version that its provider reports.
. "$TOP/tests/vm/guest.sh"
version=$3

# enter NAME DIR: makes a writable view of DIR the root for in_root.
enter() {
	root=/run/$1/root
	mkdir -p "/run/$1"/{root,upper,work}
	mount -t overlay -o "lowerdir=$2,upperdir=/run/$1/upper,workdir=/run/$1/work" overlay "$root"
	mount -t proc proc "$root/proc"
	mount --bind -o ro /sys "$root/sys"
	mount --bind /dev "$root/dev"
}
in_root() { chroot "$root" env -i PATH=/usr/sbin:/usr/bin "$@"; }

modprobe -a overlay rdma_ucm
rxe_add 0

step "The driver that DKMS built, with the send turned on for good"
enter patched "$2"
ln -sf /usr/bin/kmod "$root/usr/sbin/modprobe"
echo 'options efa send_userspace_version=1' >"$root/etc/modprobe.d/efa-hostinfo.conf"
in_root modprobe efa
in_root ibv_devinfo -d efa_0 >/dev/null
assert_eq "$(</sys/class/infiniband/efa_0/host_info/sent)" "$version"

step "ibv-health on the stock libibverbs"
(
	enter stock "$1"
	assert_status 0 in_root ibv_health check --expect-ports 2 --timeout 60
	assert_no_match "$output" verbs_unavailable
	assert_eq "$(in_root /usr/libexec/ibv_health/compat/ibstat --timeout 60)" "$(in_root ibstat)"
)

step "Debian's perftest and libfabric on the patched libraries"
bandwidth=(ib_write_bw -d rxe0 -x 1 -F -n 50)
in_root "${bandwidth[@]}" >"$WORK/server" 2>&1 &
listening() { [[ -n $(ss -Htln 'sport = 18515') ]]; }
ip link set lo up
wait_until listening
assert_status 0 in_root "${bandwidth[@]}" 127.0.0.1
assert_match "$output" '^ *65536 +50 '
wait $!
# libfabric also probes the emulated EFA device, which has no data path.
expect_kernel_message 'efa_0: Failed to (process command CREATE_CQ|create cq)'
assert_status 0 in_root fi_info -p verbs
assert_match "$output" 'domain: rxe0'

step "The recorder under systemd"
umount "$root/proc"
mount -t cgroup2 cgroup "$root/sys/fs/cgroup"
mount -t tmpfs run "$root/run"
unshare --pid --fork --kill-child --root="$root" env -i container=test /lib/systemd/systemd \
	--unit=ibv_health-record.service --log-target=null &
systemd=$!
metrics=$root/run/ibv_health/ibv_health.prom
wait_until file_has "$metrics" '^ibv_health_port_up\{device="rxe0",port="1"\} 1'
assert_match "$(<"$metrics")" '^ibv_health_port_received_bytes_total\{device="efa_0"'
assert_match "$(<"$metrics")" '^ibv_health_status 0'
assert_match "$(<"$metrics")" '^ibv_health_version_info.*rdma_core='
status=$(<"/proc/$(pgrep -ox ibv_health)/status")
assert_no_match "$status" '^Uid:\s0\s'
assert_match "$status" '^CapBnd:\s0+400080000$' # CAP_SYSLOG and CAP_SYS_PTRACE
assert_match "$status" '^Seccomp:\s2$'
rxe_set 0 no-carrier
wait_until file_has "$metrics" 'code="port_down".*device="rxe0"'
assert_status 0 as_user test -r "$metrics"
assert_status 0 as_user ibv_health history --events --dir "$root/var/lib/ibv_health"
assert_match "$output" rxe0

step "Removing the package stops it"
rm "$root/usr/sbin/policy-rc.d"
nsenter --target "$(pgrep -P "$systemd")" --pid --root --wd dpkg --remove ibv-health
assert_status 1 pgrep -x ibv_health
kill -KILL "$systemd"
