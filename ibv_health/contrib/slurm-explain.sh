#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# slurm-explain JOB [EXPLAIN_OPTION...]: asks the nodes of a Slurm job about its last
# minutes, and merges their answers. Documentation/integrations.md describes it.
set -fu

tool=${IBV_HEALTH:-@CMAKE_INSTALL_FULL_BINDIR@/ibv_health}
usage="usage: slurm-explain JOB [--json] [--log FILE] [--peer ADDRESS] [--since TIME] [--until TIME] [--dir DIR]"
# A collective that hangs is ended by a timeout, which is often 30 minutes.
before=$((35 * 60)) after=60
patience=30

# give_up STATUS MESSAGE
give_up() {
	echo "slurm-explain: $2" >&2
	exit "$1"
}

# Prints "ID|STATE|START|END|NODES|SUBMIT" for each run of the job, of each task of an
# array and of each part of a heterogeneous job. Seconds have no time zone.
list_runs() {
	local -x SLURM_TIME_FORMAT=%s

	sacct --jobs="$job" --allocations --duplicates --noheader --parsable2 \
		--format=JobID,State,Start,End,NodeList,Submit 2>/dev/null | grep . && return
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
		print id, field("  JobState"), field("  StartTime"), field("EndTime"), field("  NodeList"), field("  SubmitTime")
	}'
}

# Slurm uses an id again. A run that is requeued is submitted as the one before it ends.
drop_older_jobs() {
	sort -s -t'|' -k6,6n | awk -F'|' '
	NR > 1 && $6 > last + 3600 { runs = "" }
	{ runs = runs $0 "\n"; end = $4 ~ /^[0-9]+$/ ? $4 : 2^40; last = end > last ? end : last }
	END { printf "%s", runs }'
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
	runs=$(drop_older_jobs <<<"$runs" | choose_runs)
	[[ -n $runs ]] || give_up 1 "job $job has not run on any node"
	[[ $runs != *_*$'\n'* || ${runs%%|*} != *_* ]] ||
		give_up 1 "job $job is an array; name one of its tasks:"$'\n'"$(cut -d'|' -f1,2,5 <<<"$runs" | tr '|' ' ')"
	now=$(date +%s) nodes=
	while IFS='|' read -r id state start end list _; do
		# Until it ends, its end is unknown or its time limit.
		[[ $end =~ ^[0-9]+$ && $end -le $now && $state != RUNNING ]] || end=$now
		echo "Job $id on $list: $state, $(date -d "@$start" '+%F %T') to $(date -d "@$end" '+%F %T %Z')" >&2
		nodes+=${nodes:+,}$list first=$((${first:-start} < start ? ${first:-start} : start))
		last=$((end > last ? end : last))
	done <<<"$runs"
	since=$((first > last - before ? first : last - before)) until=$((last + after))
}

# Prints the job's user, and then each file that may be its output. The controller forgets
# a job within minutes, and sacct has the files' names only from Slurm 24.05.
list_outputs() {
	local user raw dir files

	scontrol show job "$job" 2>/dev/null |
		sed -nE 's/^ +UserId=([^(]*).*/\1/p; s/^ +Std(Out|Err)=//p' | awk '!seen[$0]++' | grep . && return
	IFS='|' read -r user raw dir < <(sacct --jobs="$job" -XnP --format=User,JobIDRaw,WorkDir 2>/dev/null)
	printf '%s\n' "$user"
	# An older sacct fails, and prints a hint.
	files=$(sacct --jobs="$job" -XnP --expand-patterns --format=StdOut,StdErr 2>/dev/null) || files=''
	files=${files%%$'\n'*}
	[[ -n ${files//|/} || -z $dir ]] || files="slurm-$job.out|slurm-$raw.out"
	tr '|' '\n' <<<"$files" | grep . | uniq | awk -v dir="$dir" '{ print (/^\// ? "" : dir "/") $0 }'
}

# Adds them to for_merge. The job's owner chose the names, so root reads as that user.
find_logs() {
	local outputs file fd as_user=() found=''

	mapfile -t outputs < <(list_outputs)
	[[ $EUID -ne 0 ]] || as_user=(setpriv --reuid="${outputs[0]:-}" --regid="$(id -g -- "${outputs[0]:-}" 2>/dev/null)" --init-groups)
	for file in "${outputs[@]:1}"; do
		"${as_user[@]}" test -f "$file" -a -r "$file" 2>/dev/null || continue
		printf 'Its output is %q\n' "$file" >&2
		exec {fd}< <("${as_user[@]}" timeout 600 cat -- "$file")
		for_merge+=("--log=/dev/fd/$fd") found=1
	done
	[[ -n $found ]] || echo "Its output was not found or cannot be read; name it with --log" >&2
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
for_nodes=() for_merge=() has_log=''
while (($#)); do
	case $1 in
	--since=* | --until=* | --dir=*) for_nodes+=("$1") ;;
	--since | --until | --dir)
		(($# > 1)) || give_up 2 "$1 needs a value"
		for_nodes+=("$1=$2")
		shift
		;;
	--log | --log=*) for_merge+=("$1") has_log=1 ;;
	*) for_merge+=("$1") ;;
	esac
	shift
done

read -ra fanout <<<"${IBV_HEALTH_FANOUT:-$(type -P clush pdsh srun)}"
command -v "${fanout[0]:-}" >/dev/null || give_up 1 "cannot run ${fanout[0]:-clush, pdsh or srun}"
find_job
[[ -n $has_log ]] || find_logs
ask_nodes "$tool" explain --json "--since=@$since" "--until=@$until" "${for_nodes[@]}" </dev/null 2>&1 |
	"$tool" explain --from - --nodes "$nodes" "${for_merge[@]}"
