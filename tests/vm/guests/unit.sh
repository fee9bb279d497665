# shellcheck shell=bash source=holders-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# unit.sh STOCK_LIBDIR STOCK_RELEASE
# The shipped unit under this machine's systemd, in a writable view of its files.
. "$TOP/tests/vm/guests/holders-lib.sh"

stock=$1 stock_release=$2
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
recorded() { grep -Eqs -- "$1" $root/var/lib/ibv_health/{,holders/}*.tsv; }
# ask COMMAND [OPTION...], as root or under $as
ask() { "${as[@]}" ibv_health "$@" --dir $root/var/lib/ibv_health --since "@$since"; }
as=()
daemon=("${inside[@]}" setpriv --reuid=1 --regid=1 --clear-groups)
restart() {
	systemctl daemon-reload
	systemctl stop $unit
	rm -r $root/var/lib/ibv_health/*
	systemctl start $unit
	wait_until recorded '^sample'
}

step "a container's own stock libibverbs, with its job"
assert_eq "$(status CapEff)" "$(printf %016x $((1 << 19 | 1 << 34)))" "SYS_PTRACE and SYSLOG"
assert_no_match "$(status Uid)" '^0$'
assert_eq "$(status Seccomp)" 2
since=$EPOCHSECONDS
mkdir /run/{container,image}
cp -a "$stock"/libibverbs.so.1* /run/image
# As in a container, its libraries are on an overlay in its own mount namespace.
# shellcheck disable=SC2016
hold job in_job 4242 "${inside[@]}" unshare --mount bash -c '
	mount -t overlay -o lowerdir=/run/image:/usr/share/doc none /run/container &&
	exec setpriv --reuid=1 --regid=1 --clear-groups env LD_LIBRARY_PATH=/run/container LD_PRELOAD="$0" \
		TOKEN=SECRET hold-device rxe0 helper' "$(stack)"
hold ours in_job 4243 "${daemon[@]}" hold-device rxe0
wait_until recorded 'job=4242.*patched=0.*library:nccl'
wait_until recorded 'job=4243.*patched=1'
output=$(ask versions --job 4242)
echo "$output"
assert_match "$output" '^rxe0: hold-device, user daemon, job 4242; from'
assert_match "$output" "^    libibverbs $stock_release \(stock\), provider rxe, .*nccl 2\.21\.5"
assert_match "$(ask versions --job 4243)" "^    libibverbs $BASE \(patched\)"
assert_no_match "$(ask explain)" 'could not see|not seen'

step "the kernel's log"
assert_match "$(for each in $(pgrep -x ibv_health); do ls -l "/proc/$each/fd"; done)" /dev/kmsg

step "other users get the counters, and the recorder's group gets the rest"
as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
output=$(ask explain)
assert_match "$output" 'who ran what is left out'
assert_no_match "$output" 'daemon|4242'
as=(setpriv --reuid=65534 --regid=65534 --groups "$(stat -c %g $root/var/lib/ibv_health)")
assert_match "$(ask explain)" 'hold-device, user daemon, job 4242'
as=()

step "a holder whose opening thread has ended, which only /proc shows"
pkill -USR1 -P "${pid[job]}"
restart
wait_until recorded 'job=4242.*library:nccl'
assert_no_match "$(ask explain)" 'could not see'

step "what a program in the recorder's place can read of that user"
install -m 600 -o 1 -g 1 /dev/null $root/var/lib/private-file
echo SECRET >$root/var/lib/private-file
cp "$OUT/test-bin/try-access" $root/usr/bin/
holder=$(awk '/^ready/ { print $2 }' /run/job.out)
printf '[Service]\nExecStartPre=/usr/bin/try-access %s /var/lib/private-file /run/ibv_health/access\n' "$holder" \
	>$root/etc/systemd/system/$unit.d/try.conf
restart
access() { xargs <"/proc/$(pgrep -ox ibv_health)/root/run/ibv_health/access"; }
assert_eq "$(access)" "maps fdinfo kmsg"

step "the drop-in for older kernels gives more, and the same test sees that"
cp "$contrib/processes.conf" $root/etc/systemd/system/$unit.d/
restart
wait_until recorded 'job=4242.*library:nccl'
assert_eq "$(access)" "maps fdinfo kmsg file file-by-root environ mem fd"
assert_eq "$(status CapEff)" "$(printf %016x $((1 << 2 | 1 << 19 | 1 << 34)))" "also DAC_READ_SEARCH"
kill -KILL $container
