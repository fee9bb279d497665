# shellcheck shell=bash source=holders-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The shipped unit under this machine's systemd, in a writable view of its files.
. "$TOP/tests/vm/guests/holders-lib.sh"

contrib=$TOP/ibv_health/contrib root=/run/view/root
unit=ibv_health-record.service
modprobe overlay
mkdir -p /run/view/{root,upper,work}
mount -t overlay -o lowerdir=/,upperdir=/run/view/upper,workdir=/run/view/work overlay $root
mount --bind -o ro /sys $root/sys
mount --bind /dev $root/dev
mount -t cgroup2 cgroup $root/sys/fs/cgroup
mount -t tmpfs run $root/run
for dir in etc/systemd lib/systemd/system{,-generators} var/lib; do mount -t tmpfs -o mode=755 empty "$root/$dir"; done
mkdir -p $root/etc/systemd/system/$unit.d
cp "$OUT/bin/ibv_health" $root/usr/bin/
sed 's,@CMAKE_INSTALL_FULL_BINDIR@,/usr/bin,' "$contrib/$unit" >$root/etc/systemd/system/$unit
# The rest of this machine's boot is not under test.
printf '[Unit]\nDefaultDependencies=no\n' >$root/etc/systemd/system/$unit.d/alone.conf
echo 'RECORD_OPTIONS="--timeout 1m"' >$root/etc/default/ibv_health
systemd-sysusers --root=$root - <"$contrib/sysusers.conf"

rxe_add 0
date -s 14:10 >/dev/null # far from the end of an hour, when a segment is compressed
chmod 666 /dev/infiniband/*
unshare --pid --fork --kill-child --root=$root env -i container=test /lib/systemd/systemd \
	--unit=$unit --log-target=null &
container=$!
wait_until grep -qsr '^sample' $root/var/lib/ibv_health
inside=(nsenter --target "$(pgrep -P $container)" --pid)
systemctl() { timeout 2m "${inside[@]}" --mount --root --wd systemctl "$@"; }
status() { grep "^$1:" "/proc/$(pgrep -ox ibv_health)/status" | cut -f2; }
recorded() { grep -Eqs -- "$1" $root/var/lib/ibv_health/*.tsv; }
explain() { ibv_health explain --dir $root/var/lib/ibv_health --since "@$since"; }

step "the unit alone names a holder and its job, and says what it cannot see"
assert_eq "$(status CapEff)" 0000000000000000
since=$EPOCHSECONDS
hold job in_job 4242 "${inside[@]}" setpriv --reuid=1 --regid=1 --clear-groups \
	env LD_PRELOAD="$(stack)" hold-device rxe0 helper
wait_until recorded '^event.*device_opened'
output=$(explain)
assert_match "$output" 'rxe0: hold-device, user daemon, job 4242, libraries not seen'
assert_match "$output" "could not see the libraries of other users' processes"

step "with both drop-ins it sees the rest, and a holder that only /proc shows"
pkill -USR1 -P "${pid[job]}"
systemctl stop $unit
cp "$contrib"/{processes,kernel-log}.conf $root/etc/systemd/system/$unit.d/
systemctl daemon-reload
rm $root/var/lib/ibv_health/*
systemctl start $unit
wait_until recorded 'library:nccl'
output=$(explain)
assert_match "$output" "rxe0: hold-device, user daemon, job 4242, .*libibverbs $BASE, .*nccl 2\.21\.5"
assert_no_match "$output" 'could not see'
assert_eq "$(status CapEff)" "$(printf %016x $((1 << 2 | 1 << 19 | 1 << 34)))" "DAC_READ_SEARCH, SYS_PTRACE and SYSLOG"
assert_no_match "$(status Uid)" '^0$'
assert_eq "$(status Seccomp)" 2
assert_match "$(for each in $(pgrep -x ibv_health); do ls -l "/proc/$each/fd"; done)" /dev/kmsg
allowed=$(systemctl show --value --property SystemCallFilter $unit | tr ' ' '\n')
assert_match "$allowed" '^fdatasync$'
assert_no_match "$allowed" '^~|^(ptrace|process_vm_.*|pidfd_getfd|open_by_handle_at)$'
kill -KILL $container
