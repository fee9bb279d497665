# shellcheck shell=bash source=job-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# explain on real traffic. Each rxe device has a recorder with a host name of its own.
. "$TOP/tests/vm/guests/job-lib.sh"

# ask NAME: merges the answers about the time from $since into NAME.json.
ask() {
	# The last busy sample, two seconds of silence and a spare sample; --until rounds down.
	sleep 5
	for n in 0 1 2; do
		ibv_health explain --dir "$WORK/n$n" --since "@$since" --until "@$EPOCHSECONDS" --json
	done >"$1.answers"
	ibv_health explain --from "$1.answers" --peer "$(</sys/class/infiniband/rxe1/ports/1/gids/0)" | tee "$1.txt"
	ibv_health explain --from "$1.answers" --json >"$1.json"
}

for n in 0 1 2; do rxe_add $n; done
join_by_switch 0 1 2
for n in 0 1 2; do
	unshare --uts sh -c "hostname n$n; exec ibv_health record --dir '$WORK/n$n' --timeout 1m rxe$n" &
	pid[n$n]=$!
	wait_until grep -qsr '^sample' "$WORK/n$n"
done

step "a job that is ended has no suspect"
since=$EPOCHSECONDS
start_job 1
sleep 10
end_job
ask ended
# On a busy machine rxe resends, so there may be victims.
assert_eq "$(jq -c '[.suspects, .no_data, .traffic_stopped != null]' ended.json)" '[[],[],true]'

step "a cable is pulled under the next"
since=$EPOCHSECONDS
start_job 2
sleep 10
rxe_set 1 no-carrier
sleep 5
end_job
ask pulled
assert_eq "$(jq -c '[.suspects[] | [.host, .device, .port, .cause, .weak]]' pulled.json)" '[["n1","rxe1",1,"link",false]]'
assert_eq "$(jq -c '[.userspace[] | [.host, .command, .job, .closed != null]]' pulled.json)" \
	'[["n0","ibv_rc_pingpong","2",true],["n1","ibv_rc_pingpong","2",true]]'
assert_match "$(<pulled.txt)" '^The peer fe80:.* is n1 rxe1/1\.$'
release n0 n1 n2
