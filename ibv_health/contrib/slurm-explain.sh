#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# slurm-explain JOB [EXPLAIN_OPTION...]: asks the nodes of a Slurm job about its last
# minutes, and merges their answers. Documentation/cluster.md describes it.
set -fu

tool=${IBV_HEALTH:-@CMAKE_INSTALL_FULL_BINDIR@/ibv_health}
usage="usage: slurm-explain JOB [--json] [--peer ADDRESS] [--since TIME] [--until TIME] [--dir DIR]"
# A collective that hangs is ended by a timeout, which is often 30 minutes.
before=$((35 * 60)) after=60
patience=30

# give_up STATUS MESSAGE
give_up() {
	echo "slurm-explain: $2" >&2
	exit "$1"
}

# Prints "ID|STATE|START|END|NODES" for each run of the job, of each task of an
# array and of each part of a heterogeneous job. Seconds have no time zone.
list_runs() {
	local -x SLURM_TIME_FORMAT=%s

	sacct --jobs="$job" --allocations --duplicates --noheader --parsable2 \
		--format=JobID,State,Start,End,NodeList 2>/dev/null | grep . && return
	scontrol show job "$job" | awk -v RS= -v OFS='|' '
	function field(name) {
		if (!match($0, "[ \n]" name "=[^ \n]*"))
			return ""
		return substr($0, RSTART + length(name) + 2, RLENGTH - length(name) - 2)
	}
	/^JobId=/ {
		id = substr($1, 7)
		if ($2 ~ /^ArrayJobId=/)
			id = field("ArrayJobId") "_" field("ArrayTaskId")
		else if ($2 ~ /^HetJobId=/)
			id = field("HetJobId") "+" field("HetJobOffset")
		print id, field("  JobState"), field("  StartTime"), field("EndTime"), field("  NodeList")
	}'
}

# Keeps the last run of each that has started; or, if that one is running or went
# well, the one before it that was requeued.
choose_runs() {
	awk -F'|' '$3 ~ /^[0-9]+$/ && $5 !~ /^($|None|\(null\))/' | sort -s -t'|' -k3,3n | awk -F'|' '
	!(requeued[$1] && $2 ~ /^(RUNNING|COMPLETED)/) { run[$1] = $0; requeued[$1] = $2 ~ /^(NODE_FAIL|REQUEUED)/ }
	END { for (id in run) print run[id] }' | sort -V
}

# Sets nodes, since and until.
find_job() {
	local runs id state start end list now first='' last=0

	runs=$(list_runs)
	[[ -n $runs ]] || give_up 1 "neither sacct nor scontrol knows job $job"
	runs=$(choose_runs <<<"$runs")
	[[ -n $runs ]] || give_up 1 "job $job has not run on any node"
	[[ $runs != *_*$'\n'* || ${runs%%|*} != *_* ]] ||
		give_up 1 "job $job is an array; name one of its tasks:"$'\n'"$(cut -d'|' -f1,2,5 <<<"$runs" | tr '|' ' ')"
	now=$(date +%s) nodes=
	while IFS='|' read -r id state start end list; do
		# Until it ends, its end is unknown or its time limit.
		[[ $end =~ ^[0-9]+$ && $end -le $now && $state != RUNNING ]] || end=$now
		echo "Job $id on $list: $state, $(date -d "@$start" '+%F %T') to $(date -d "@$end" '+%F %T %Z')" >&2
		nodes+=${nodes:+,}$list first=$((${first:-start} < start ? ${first:-start} : start))
		last=$((end > last ? end : last))
	done <<<"$runs"
	since=$((first > last - before ? first : last - before)) until=$((last + after))
}

# Outside an allocation, srun would wait for nodes that are full, drained or down.
ask_with_srun() {
	local reachable count where=(--overlap)

	if [[ -n ${SLURM_JOB_ID:-} ]]; then
		reachable=$(scontrol show hostnames "$nodes" | grep -Fxf <(scontrol show hostnames))
	else
		reachable=$(sinfo --noheader --Node --nodes="$nodes" --format='%N %T' |
			awk '$2 ~ /^(idle|mixed)$/ && !seen[$1]++ { print $1 }')
		where=(--immediate="$patience" --time=2 --job-name=slurm-explain)
	fi
	[[ -n $reachable ]] || give_up 1 "srun can start on none of $nodes; use clush or pdsh"
	count=$(wc -l <<<"$reachable")
	"${fanout[0]}" "${where[@]}" --label --kill-on-bad-exit=0 --wait="$patience" --nodes="$count" \
		--ntasks="$count" --nodelist="${reachable//$'\n'/,}" "${fanout[@]:1}" "$@"
}

# The other two hand the command to a shell.
ask_nodes() {
	local word words=()

	if [[ ${fanout[0]##*/} == srun ]]; then
		ask_with_srun "$@"
		return
	fi
	for word; do words+=("$(printf %q "$word")"); done
	"${fanout[0]}" -u "$patience" "${fanout[@]:1}" -w "$nodes" "${words[@]}"
}

job=${1:-}
[[ $job != --help && $job != -h ]] || exec echo "$usage"
[[ $job =~ ^([0-9]+([_+][0-9]+)?|s[0-9A-Za-z]{13})$ ]] ||
	give_up 2 "expected a job's id, such as 4242 or 4242_7, or its SLUID"$'\n'"$usage"
shift
for_nodes=() for_merge=()
while (($#)); do
	case $1 in
	--since=* | --until=* | --dir=*) for_nodes+=("$1") ;;
	--since | --until | --dir)
		(($# > 1)) || give_up 2 "$1 needs a value"
		for_nodes+=("$1=$2")
		shift
		;;
	*) for_merge+=("$1") ;;
	esac
	shift
done

read -ra fanout <<<"${IBV_HEALTH_FANOUT:-$(type -P clush pdsh srun)}"
command -v "${fanout[0]:-}" >/dev/null || give_up 1 "cannot run ${fanout[0]:-clush, pdsh or srun}"
find_job
ask_nodes "$tool" explain --json "--since=@$since" "--until=@$until" "${for_nodes[@]}" </dev/null 2>&1 |
	"$tool" explain --from - --nodes "$nodes" "${for_merge[@]}"
