# shellcheck shell=bash source=holders-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# versions.sh STOCK_LIBDIR STOCK_RELEASE STATIC_PROGRAM
# shellcheck disable=SC2016 # $NAME in single quotes is jq's
. "$TOP/tests/vm/guests/holders-lib.sh"

stock=$1 stock_release=$2 static=$3

# look NAME [WRAPPER...]: saves the JSON as NAME.json, for expect.
look() {
	document=$WORK/$1.json
	"${@:2}" ibv_health versions --timeout 2m --json >"$document"
}

# expect FILTER JSON [FILTER JSON]...: jq is slow to start here, so it runs once.
expect() {
	local filters=() wanted=() found i

	while (($#)); do
		filters+=("($1)") wanted+=("$2")
		shift 2
	done
	mapfile -t found < <(
		IFS=,
		jq -c 'def device($name): .devices[] | select(.name == $name);
			def process($pid): [device("rxe0").processes[] | select(.pid == $pid)][0];
			'"${filters[*]}" "$document"
	)
	for i in "${!wanted[@]}"; do
		assert_eq "${found[i]:-}" "${wanted[i]}" "${filters[i]}"
	done
}

rxe_add 0
rxe_add 1
chmod 666 /dev/infiniband/*
ours=$(realpath "$OUT/lib/libibverbs.so.1")
old=$(basename "$(realpath "$stock/libibverbs.so.1")")

step "two releases, a child, namespaces, a static link and another user"
for dir in replaced relinked; do
	mkdir "/run/$dir"
	cp -a "$stock"/libibverbs.so.1* "/run/$dir"
	hold $dir env LD_LIBRARY_PATH="/run/$dir" hold-device rxe0
done
hold ours in_job 4242 env LD_PRELOAD="$(stack)" hold-device rxe0 fork
read -r _ child </run/ours.out
hold static "$static" rxe0
hold thread in_pod hold-device rxe0 thread
hold user setpriv --reuid=65534 --regid=65534 --clear-groups hold-device rxe0 --token=SECRET
# Its library and its device node exist only in its own mount namespace.
mkdir /run/container
hold container unshare --mount --pid --fork --kill-child bash -c '
	mount -t tmpfs none /run/container && cp -a "$0"/libibverbs.so.1* /run/container &&
	cp -a /dev/infiniband/uverbs0 /run/container && mount -t tmpfs none /dev/infiniband &&
	cp -a /run/container/uverbs0 /dev/infiniband/uverbs1 && ln -s uverbs1 /dev/infiniband/uverbs0 &&
	LD_LIBRARY_PATH=/run/container exec hold-device rxe0' "$stock"
contained=$(<"/proc/${pid[container]}/task/${pid[container]}/children")

look before
expect '.findings' '[]' '.kernel' "\"$(uname -r)\"" '.uninspected_processes' 0 \
	'device("rxe0") | [.driver, .driver_out_of_tree, .contexts, .efa]' '["rdma_rxe",false,7,null]' \
	'device("rxe0").processes | length' 8 \
	'device("rxe1") | [.contexts, .processes]' '[0,[]]' \
	"process(${pid[ours]}) | [.command, .user, .inherited, .other_mount_namespace, .namespace_pid]" \
	'["hold-device","root",false,false,null]' \
	"process(${pid[ours]}).libraries" "[{\"release\":\"$BASE\",\"path\":\"$ours\",\"replaced\":false}]" \
	"process(${pid[ours]}) | [.job, .scheduler, .stack.nccl, .stack.libfabric, .stack.ucx, (.stack | length)]" \
	'["4242","slurm","2.21.5","1.22.0","1.15.0",4]' \
	"[process(${pid[ours]}), process(${pid[replaced]}), process($contained) | .patched]" '[true,false,false]' \
	".installed | [.release, .patched]" "[\"$BASE\",true]" "process(${pid[ours]}).provider.name" '"rxe"' \
	"process(${pid[thread]}) | [.job, .scheduler, .stack]" "[\"$POD\",\"kubernetes\",{}]" \
	"process(${pid[replaced]}).release" "\"$stock_release\"" \
	"process($child) | [.release, .inherited]" "[\"$BASE\",true]" \
	"process(${pid[static]}) | [.release, .libraries]" '[null,[]]' \
	"process(${pid[thread]}).release" "\"$BASE\"" \
	"process(${pid[user]}) | [.user, .uid]" '["nobody",65534]' \
	"process($contained) | [.other_mount_namespace, .namespace_pid, .libraries[0].path]" \
	"[true,1,\"/run/container/$old\"]"

step "an upgrade under running processes"
cp "$ours" /run/replaced/new
mv /run/replaced/new "/run/replaced/$old"
cp "$ours" /run/relinked
ln -sf "${ours##*/}" /run/relinked/libibverbs.so.1
look after
expect '[.findings[] | .code, .severity, .device] | unique' '["library_replaced","rxe0","warning"]' \
	'[device("rxe0").processes[] | select(.libraries[0].replaced) | .pid]' \
	"[${pid[replaced]},${pid[relinked]}]" \
	"process(${pid[replaced]}).release" "\"$stock_release\""
assert_status 0 ibv_health versions --timeout 2m
echo "$output"
assert_match "$output" "^ +${pid[replaced]} +root +hold-device +$stock_release +/run/replaced/$old +provider rxe, replaced$"
assert_match "$output" "^ +${pid[static]} +root +hold-static +unknown "
assert_match "$output" "^ +${pid[ours]} .* job 4242, .*nccl 2\.21\.5"
assert_no_match "$output$(<"$document")" SECRET

step "without root"
look user as_user
expect "process(${pid[user]}).release" "\"$BASE\"" \
	"process(${pid[ours]}) | [.command, .job, .libraries]" '["hold-device","4242",null]' \
	'.uninspected_processes | . >= 8 and . < 20' true
assert_status 0 as_user ibv_health versions --timeout 2m rxe0
assert_match "$output" '^Could not inspect [0-9]+ processes'

step "from a PID namespace that hides the holders"
look hidden unshare --pid --fork --mount-proc
expect 'device("rxe0") | [.contexts, .processes]' '[7,[]]'
kill -KILL "${pid[@]}"
wait

step "EFA"
efa_load stock
look efa-stock
expect 'device("efa_0") | [.driver, .efa.missing_step, .efa.versions]' '["efa","stock_driver",null]' \
	'device("efa_0").efa | [.needs_attach, (.advice | test("efa-hostinfo-attach"))]' '[true,true]'

efa_load patched
hold efa hold-device efa_0
look efa-off
expect 'device("efa_0") | [.efa.missing_step, .efa.sent, .processes[].pid]' "[\"parameter_off\",[],${pid[efa]}]" \
	'device("efa_0").efa.versions[0] | [.opens, .live, .status]' '[1,1,"recorded"]'

echo 1 >/sys/module/efa/parameters/send_userspace_version
wait_until file_has /sys/class/infiniband/efa_0/host_info/sent .
sent=$(efa_log 0 | sed -n 's/^accepted.*extra="\([^"\\]*\).*/\1/p')
assert_match "$sent" "^$BASE\+hostinfo"
commands=$(efa_commands 0)
look efa-sent as_user
assert_eq "$(efa_commands 0)" "$commands" "admin commands"
expect 'device("efa_0").efa | [.missing_step, .sent]' "[null,[\"$sent\"]]"
kill -KILL "${pid[efa]}"
wait

step "a job with a stock libefa, while it runs and afterwards"
recorded() { grep -Eqs -- "$1" /run/history/holders/*.tsv; }
date -s 14:10 >/dev/null # far from the end of an hour, when a segment is compressed
ibv_health record --dir /run/history --interval 0.5 --timeout 1m efa_0 &
pid[recorder]=$!
wait_until recorded efa_opens
hold stock in_job 7 env LD_LIBRARY_PATH="$stock" hold-device efa_0
look efa-unreported
reason="[\"job 7 has a stock libefa $stock_release, which reports nothing\"]"
expect 'device("efa_0").efa | [.opens, .unreported_opens]' '[2,1]' 'device("efa_0").efa.unreported_reasons' "$reason"
wait_until recorded 'provider_patched=0'
release stock
wait_until recorded '^#ended.efa_0.-.holder'
release recorder
document=$WORK/job.past
ibv_health versions --dir /run/history --job 7 --json >"$document"
expect '.userspace[] | [.patched, .provider.release]' "[false,\"$stock_release\"]" \
	'.efa[0] | [.opens, .unreported_opens, .sent]' "[1,1,[{\"version\":\"$sent\",\"time\":null}]]" \
	'.efa[0].unreported_reasons' "$reason"

efa_mode 0 absent
efa_load patched send_userspace_version=1
assert_status 0 ibv_health versions --timeout 2m efa_0
assert_match "$output" 'EFA: .*the device lacks the HOST_INFO feature'
