# shellcheck shell=bash source=holders-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the recorder keeps beside the counters, as history and explain show it.
# One recorder is root's and one is nobody's.
# shellcheck disable=SC2016 # $NAME in single quotes is jq's
. "$TOP/tests/vm/guests/holders-lib.sh"

# Before 5.14 the kernel does not say who created a context.
kernel_names_creators() { [[ $KERNEL != 5.10 ]]; }

# recorded RECORDER REGEX, and await RECORDER REGEX
recorded() { grep -Eqs -- "$2" "/run/history/$1"/{,holders/}*.tsv; }
await() { wait_until recorded "$@"; }
samples() { cat "/run/history/$1"/*.tsv | grep -c '^sample'; }
has_samples() { (($(samples "$1") >= $2)); }
# await_samples RECORDER COUNT
await_samples() { wait_until has_samples "$1" $(($(samples "$1") + $2)); }
opened() { echo "^event.*device_opened.*pid ${pid[$1]}[,)]"; }
closed() { echo "^event.*device_closed.*pid ${pid[$1]}[,)]"; }

# expect FILE FILTER JSON
expect() {
	assert_eq "$(jq -c 'def use($command): .userspace[] | select(.command == $command); '"$2" "$1")" "$3" "$2"
}

# record NAME [WRAPPER...]
record() {
	"${@:2}" ibv_health record --dir "/run/history/$1" --interval 0.5 --timeout 1m 2>>recorder.err &
	pid[$1]=$!
	await "$1" '^sample'
}

nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
daemon=(setpriv --reuid=1 --regid=1 --clear-groups)
hostname n1
date -s 14:10 >/dev/null # far from the end of an hour, when a segment is compressed
mkdir -m 777 /run/history /run/bin
for name in early train serve own brief first second helped; do ln -s "$OUT/test-bin/hold-device" /run/bin/$name; done
PATH+=:/run/bin
rxe_add 0
efa_load patched
chmod 666 /dev/infiniband/*
hold early early rxe0
record root
record user "${nobody[@]}"

step "a job, a pod and a program of the recorder's own user"
hold train in_job 4242 "${daemon[@]}" env TOKEN=SECRET LD_PRELOAD="$(stack)" train rxe0 fork --token=SECRET
hold serve in_pod serve rxe0
hold own "${nobody[@]}" own rxe0
await root "$(opened own)"
await user "$(opened own)"

step "the thread that opened the device ends, and its process does not"
hold helped helped rxe0 helper
await root "$(opened helped)"
! kernel_names_creators || await user "$(opened helped)"
kill -USR1 "${pid[helped]}"

step "one that lives for three samples"
hold brief "${nobody[@]}" brief rxe0
await_samples root 3
await_samples user 1
release brief
await root "$(closed brief)"
await user "$(closed brief)"
assert_status 1 recorded root "$(closed helped)"
assert_status 1 recorded user "$(closed helped)"
release helped

step "one takes another's place between two samples"
hold first first rxe0
await root "$(opened first)"
await_samples root 3
kill -STOP "${pid[root]}"
release first
hold second second rxe0
before=$(samples root)
kill -CONT "${pid[root]}"
await root "$(opened second)"
found=$(grep -Eh "$(opened second)" /run/history/root/holders/*.tsv | cut -f4)
taken=$(($(awk -v found="$found" '$1 == "sample" && $2 < found' /run/history/root/*.tsv | wc -l) - before))
# One may have been under way, and the periodic look would take up to twenty.
((taken <= 4)) || fail "it took $taken samples to find the second"
release second train serve own
await root "$(closed own)"
await user "$(closed own)"

step "a version reaches EFA's table from a program that is gone at once"
ibv_devinfo -d efa_0 >/dev/null
await root '^event.efa_0.*efa_version'
await user '^event.efa_0.*efa_version'

step "the port's address changes, and then the verdict"
ip address del 10.0.0.1/24 dev v0
ip address add 10.0.0.7/24 dev v0
for name in root user; do
	await $name 'address_change.*lost ip 10\.0\.0\.1'
	await $name 'address_change.*got ip 10\.0\.0\.7'
done
rxe_set 0 no-carrier
await root verdict_change
await user verdict_change
release root user
assert_eq "$(<recorder.err)" ""
cp -r /run/history "$WORK"

for name in root user; do
	step "the history of $name"
	ibv_health history --dir /run/history/$name --events | tee $name.events
	ibv_health explain --dir /run/history/$name | tee $name.txt
	ibv_health explain --dir /run/history/$name --json >$name.json
	events=$(<$name.events)
	assert_match "$events" 'rxe0/1 +address_change +lost ip 10\.0\.0\.1'
	assert_match "$events" 'verdict_change +ok -> (warning|critical): rxe0/1'
	assert_match "$events" "efa_0 +efa_version +a library reported $BASE\+hostinfo"
	assert_match "$events" "rxe0 +device_opened +by brief \(pid ${pid[brief]}, user nobody\)"
	assert_no_match "$events" 'by early'
	expect $name.json 'use("own") | [.host, .device, .pid, .user, .job, .libraries, .opened < .closed]' \
		"[\"n1\",\"rxe0\",${pid[own]},\"nobody\",null,{\"libibverbs\":\"$BASE\"},true]"
	expect $name.json '[.since as $since | .efa_versions[] | .device, .time > $since]' '["efa_0",true]'
	if [[ $name == root ]] || kernel_names_creators; then
		assert_match "$events" "rxe0 +device_opened +by train \(pid ${pid[train]}, user daemon, job 4242\)"
		assert_match "$events" "rxe0 +device_closed +by train \(pid ${pid[train]}, user daemon, job 4242\)"
		expect $name.json '[(use("train") | .processes, .job, .scheduler), (use("serve") | .job, .scheduler)]' \
			"[1,\"4242\",\"slurm\",\"$POD\",\"kubernetes\"]"
		expect $name.json 'use("early") | [.opened_earlier, .closed]' '[true,null]'
	fi
done

step "root saw everything, and nobody says what it did not"
assert_match "$(<root.events)" "device_opened +by serve \(pid ${pid[serve]}, user root, pod $POD\)"
assert_match "$(<root.txt)" "n1 rxe0: train, user daemon, job 4242, .*nccl 2\.21\.5"
expect root.json '[use("train").libraries, [.limits[].text | select(test("could not see"))]]' \
	"[{\"libfabric\":\"1.22.0\",\"libibverbs\":\"$BASE\",\"nccl-net\":null,\"nccl\":\"2.21.5\",\"ucx\":\"1.15.0\"},[]]"
assert_match "$(<user.txt)" "n1: the recorder could not see which of other users' processes hold"
if kernel_names_creators; then
	expect user.json 'use("train").libraries' null
	assert_match "$(<user.txt)" "n1: the recorder could not see the libraries of other users' processes"
fi

step "no argument and no variable is on record"
holders=$(zstd -dc /run/history/*/holders/*.zst)
assert_match "$holders" command=train
assert_no_match "$holders" 'SECRET|TOKEN'
assert_no_match "$(zstd -dc /run/history/*/*.zst)" 'SECRET|TOKEN|train|daemon'

step "the peer in an error message, by an old address, a new one and a GID"
for peer in 10.0.0.1 10.0.0.7 ::ffff:10.0.0.7 "$(</sys/class/infiniband/rxe0/ports/1/gids/0)"; do
	assert_match "$(ibv_health explain --dir /run/history/user --peer "$peer")" '^The peer .* is n1 rxe0/1\.$'
done
assert_match "$(ibv_health explain --dir /run/history/user --peer 10.0.0.8)" '^The peer .* is in none'

step "under hidepid it sees no holder, and says so"
mount -o remount,hidepid=2 /proc
record blind "${nobody[@]}"
await_samples blind 3
release blind
assert_match "$(ibv_health explain --dir /run/history/blind)" "could not see which of other users' processes hold"
