#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# slurm-selftest [SELFTEST_ARGUMENT...], inside a Slurm allocation: tests each
# node's rails against its two neighbours in a ring, and names the node and port
# that pass with neither. ibv_health-selftest(8) describes it.
set -fu

tool=${IBV_HEALTH:-@CMAKE_INSTALL_FULL_BINDIR@/ibv_health}
port=${IBV_HEALTH_PORT:-18520}

give_up() {
	echo "slurm-selftest: $*" >&2
	exit 3
}

# take_part TOOL PORT ARGUMENT... runs on each node, and reads the round's plan:
# lines of "CALLER LISTENER ADDRESS". For each rail it prints
# "CALLER PORT LISTENER PORT STATUS MESSAGE". The port "*" is the test as a whole.
take_part() {
	local caller listener address meet

	read -r caller listener address < <(awk -v node="$SLURMD_NODENAME" '$1 == node || $2 == node')
	[[ $address != *:* ]] || address="[$address]"
	meet=(--listen "$2")
	[[ $SLURMD_NODENAME != "$caller" ]] || meet=(--peer "$address:$2")
	"$1" selftest "${meet[@]}" --format csv "${@:3}" |
		awk -F, -v caller="$caller" -v listener="$listener" '
		function port(at) { return $1 == "" ? "*" : $at ($(at + 1) == "" ? "" : "/" $(at + 1)) }
		NR > 1 {
			message = $13
			for (i = 14; i <= NF; i++)
				message = message "," $i
			gsub(/^"|"$/, "", message)
			line[NR] = caller " " port(4) " " listener " " port(7) " " $2 " " message
			unreached[NR] = $1 != "" && $12 == "selftest_incomplete"
			broken += $1 == ""
		}
		END {
			for (i = 2; i <= NR; i++)
				if (!broken || !unreached[i])
					print line[i]
			if (NR > 1 && !broken)
				print caller, "*", listener, "*", "ok"
		}'
}

# run_round FIRST LAST ARGUMENT...: every second node from FIRST to LAST calls the next.
run_round() {
	local i next plan=() members=()

	for ((i = $1; i <= $2; i += 2)); do
		next=${nodes[(i + 1) % count]}
		plan+=("${nodes[i]} $next ${addresses[$next]:-$next}")
		members+=("${nodes[i]}" "$next")
		echo "${nodes[i]} * $next * planned"
	done
	echo "Round $((++round)): ${#members[@]} nodes" >&2
	printf '%s\n' "${plan[@]}" |
		IBV_HEALTH_TOKEN=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ') \
			srun --nodes=${#members[@]} --ntasks=${#members[@]} --ntasks-per-node=1 \
			--nodelist="$(IFS=, && echo "${members[*]}")" --input=all --export=ALL \
			--kill-on-bad-exit=0 --wait=0 \
			bash -c "$(declare -f take_part); take_part \"\$@\"" take_part "$tool" "$port" "${@:3}"
}

# A port that passes with any partner is good, and one that fails with a good
# partner and passes with none is bad.
judge() {
	awk -v nodes="$count" '
	function fail(a, b, status, message) {
		if (!((a, b) in failure))
			failure[a, b] = status ": " message
		if (rank[status] > rank[worst])
			worst = status
	}
	BEGIN {
		rank["warning"] = 1; rank["unknown"] = 2; rank["critical"] = 3
		code["warning"] = 1; code["unknown"] = 3; code["critical"] = 2
	}
	{ a = $1 " " $2; b = $3 " " $4; status = $5 }
	status == "planned" { silent[a, b] = 1; next }
	{ delete silent[a, b] }
	status == "ok" { good[a] = good[b] = 1; next }
	status ~ /^(warning|unknown|critical)$/ {
		$1 = $2 = $3 = $4 = $5 = ""
		sub(/^ +/, "")
		fail(a, b, status, $0)
	}
	END {
		for (pair in silent) {
			split(pair, end, SUBSEP)
			fail(end[1], end[2], "unknown", "neither gave a result")
		}
		for (pair in failure) {
			split(pair, end, SUBSEP)
			if ((end[1] in good) != (end[2] in good))
				bad[end[1 + (end[1] in good)]] = 1
		}
		for (pair in failure) {
			split(pair, end, SUBSEP)
			first = 1 + (end[2] in bad && !(end[1] in bad))
			verdict = end[first] in bad ? "BAD" : end[1] in good ? "PATH" : "EITHER"
			print verdict, end[first] ", with " end[3 - first] ": " failure[pair] | "sort -V"
		}
		close("sort -V")
		if (!worst)
			print "OK: every rail of " nodes " nodes passed"
		exit code[worst] + 0
	}'
}

[[ -n ${SLURM_JOB_NODELIST:-} ]] || give_up "run it inside an allocation, as with: salloc -N 8 $0"
[[ ${SLURM_STEP_NUM_TASKS:-1} -eq 1 ]] || give_up "it calls srun itself: run it once, with salloc or sbatch"
mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
count=${#nodes[@]} round=0
[[ $count -ge 2 ]] || give_up "it needs two nodes, and three to tell which of a pair is bad"
declare -A addresses
while read -r node address; do
	addresses[$node]=$address
done < <(sinfo --noheader --Node --nodes="$SLURM_JOB_NODELIST" --format='%N %o')

{
	run_round 0 $((count - 2)) "$@"
	[[ $count -eq 2 ]] || run_round 1 $((count - 1 - count % 2)) "$@"
	# An odd ring leaves one pair over.
	[[ $((count % 2)) -eq 0 ]] || run_round $((count - 1)) $((count - 1)) "$@"
} | judge
