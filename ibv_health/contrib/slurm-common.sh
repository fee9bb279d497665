# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What Slurm's health check, prolog and epilog share: the settings, the verdict,
# and the node's reason.
#
# A reason of ours is "ibv_health: VERDICT", then a note if the node is held, and
# then whatever Slurm has appended, each part after " : ".

tool=@CMAKE_INSTALL_FULL_BINDIR@/ibv_health
mark="ibv_health: "
held="resume by hand)"
run=/run/ibv_health-slurm
# A restart is a common answer to a drain, and must not clear their count.
lasting=/var/lib/ibv_health-slurm
day=86400

log() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	logger -t ibv_health-slurm -- "$*" 2>/dev/null || :
}

give_up() {
	log "$*"
	exit 1
}

# among WORD LIST
among() {
	case " $2 " in *" $1 "*) return 0 ;; esac
	return 1
}

# need_number NAME VALUE
need_number() {
	case $2 in
	"" | *[!0-9]* | 0?* | ??????????*) give_up "$1 must be a whole number, not '$2'" ;;
	esac
}

# slurmd passes no PATH, and to the health check no SLURM_CONF.
# /etc/default/ibv_health may export them, and may replace these settings.
set_up() {
	set -fu
	export PATH=/usr/local/bin:/usr/bin:/bin
	CHECK_OPTIONS=
	DRAIN_ON="CRITICAL UNKNOWN"
	RESUME_ON="OK WARNING"
	QUIET_SECONDS=600
	HOLD_AT_DRAIN=3
	# shellcheck source=/dev/null
	[ ! -e /etc/default/ibv_health ] || . /etc/default/ibv_health
	need_number QUIET_SECONDS "$QUIET_SECONDS"
	need_number HOLD_AT_DRAIN "$HOLD_AT_DRAIN"

	node=${SLURMD_NODENAME:-}
	[ -n "$node" ] || give_up "SLURMD_NODENAME is not set; it is slurmd that runs this"
	mkdir -p "$run" || give_up "cannot create $run"
}

# Sets verdict, and returns whether it calls for a drain.
must_drain() {
	# shellcheck disable=SC2086 # a list of words
	output=$("$tool" check --state-file "$run/$node.state" $CHECK_OPTIONS 2>&1)
	status=$?
	verdict=$(printf '%s\n' "$output" | grep -aE -m1 '^(OK|WARNING|CRITICAL|UNKNOWN): ' |
		sed "s/\"/'/g; s/  *:/:/g")

	# A typing error in a file that every node shares must not drain the cluster.
	case $status/$verdict in
	0/OK:* | 1/WARNING:* | 2/CRITICAL:* | 3/UNKNOWN:*) ;;
	*) give_up "no verdict, so $node stays as it is: $output" ;;
	esac
	if among "${verdict%%:*}" "$DRAIN_ON"; then
		rm -f "$run/$node.quiet"
		return 0
	fi
	among "${verdict%%:*}" "$RESUME_ON" || rm -f "$run/$node.quiet"
	return 1
}

# Sets state, as in IDLE+DRAIN, and reason, which is empty if there is none. If
# that is ours, sets ours and appended to its two halves; left_over is ours on a
# node in service. Until this process ends no other of ours changes them.
ask_slurm() {
	exec 9>"$run/$node.lock"
	flock -w 20 9 || give_up "another run keeps $run/$node.lock locked"
	answer=$(scontrol show node "$node" 2>&1) || give_up "cannot ask Slurm about $node: $answer"
	state=$(printf '%s\n' "$answer" | sed -n 's/^ *State=\([^ ]*\).*/\1/p' | sed q)
	reason=$(printf '%s\n' "$answer" | sed -n 's/^ *Reason=//p' | sed 's/ \[[^[]*@[^[]*\]$//; q')
	[ -n "$state" ] || give_up "Slurm gave no state for $node"
	case $reason in
	"$mark"*) ours=${reason%%" : "*} ;;
	*) ours= ;;
	esac
	appended=${reason#"$ours"}
	# Without accounting storage, Slurm 24.11 leaves the reason on a resumed node.
	case $state in
	*DRAIN* | DOWN* | *FAIL* | *REBOOT*) left_over= ;;
	*) left_over=$ours reason='' ours='' appended='' ;;
	esac
}

update() {
	answer=$(scontrol update NodeName="$node" "$@" 2>&1) || give_up "cannot update $node: $answer"
	log "$node: $*"
}

# The count starts afresh with a hold, since whoever lifts that has had a look.
drain_anew() {
	now=$(date +%s)
	drains=$(
		awk -v since=$((now - day)) '$1 > since' "$lasting/$node.drains" 2>/dev/null
		echo "$now"
	)
	count=$(echo "$drains" | wc -l)
	note=
	if [ "$HOLD_AT_DRAIN" -gt 0 ] && [ "$count" -ge "$HOLD_AT_DRAIN" ]; then
		note=" (drain $count in a day; $held" drains=
	fi
	update State=DRAIN Reason="$mark$verdict$note$appended"
	{ mkdir -p "$lasting" && echo "$drains" >"$lasting/$node.drains"; } ||
		log "cannot count the drain in $lasting"
}

drain() {
	ask_slurm
	rm -f "$run/$node.clear"
	case $ours in
	*"$held") note=" (drain ${ours##*" (drain "}" ;;
	*) note= ;;
	esac
	if [ -n "$reason" ] && [ -z "$ours" ]; then
		log "$node is $verdict; keeping the reason that it has: $reason"
	elif [ "$state" = "${state#*DRAIN}" ]; then
		drain_anew
	elif [ "$ours" != "$mark$verdict$note" ]; then
		update State=DRAIN Reason="$mark$verdict$note$appended"
	fi
}

# append_reason REASON: Slurm discards its own for a node that we have drained,
# and we would then resume a node that it wanted out of service.
append_reason() {
	ask_slurm
	[ -z "$left_over" ] || update State=DRAIN Reason="$1"
	case $appended in
	*" : $1"*) ;;
	*) [ -z "$ours" ] || update State=DRAIN Reason="$reason : $1" ;;
	esac
}

# run_site_scripts FOLDER REASON: as Slurm runs those of a glob, in reverse order
# and until one fails.
run_site_scripts() {
	folder=$1 failure=$2
	set --
	for script in "$folder"/*; do
		[ "$script" = "$folder/*" ] || set -- "$script" "$@"
	done
	for script; do
		"$script" && continue
		failed=$?
		(
			set_up
			log "$node: $script failed with status $failed"
			append_reason "$failure"
		)
		return "$failed"
	done
}

# check_job OPTION...: counters are judged since the job's prolog.
check_job() {
	# shellcheck disable=SC2086 # a list of words
	"$tool" check $CHECK_OPTIONS --no-open --state-file "$job_file" "$@"
}

set_up_job() {
	set_up
	need_number SLURM_JOB_ID "${SLURM_JOB_ID:-}"
	job_file=$run/$node.job-$SLURM_JOB_ID
}
