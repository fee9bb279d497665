# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What Slurm's health check, prolog and epilog share: the settings, the verdict,
# and the node's reason.
#
# A reason of ours is "ibv_health: VERDICT", then a note if the node is held, and
# then whatever Slurm has appended, each part after " : ".
#
# How long a fault lasts is the tool's decision. These marks, in $run, are only about Slurm:
#   NODE.out    we saw it out of service with a fault, so a resume is an operator's
#   NODE.boot   we drained it just after it booted
#   NODE.fit    no run has drained it since the health check began to judge
#   NODE.clear  Slurm has no drain of ours, and need not be asked

tool=@CMAKE_INSTALL_FULL_BINDIR@/ibv_health
mark="ibv_health: "
held="resume by hand)"
run=/run/ibv_health-slurm
# A restart is a common answer to a drain, and must not clear their count.
lasting=/var/lib/ibv_health-slurm
day=86400
# Ports may still be training for so many seconds.
boot_time=300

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
	# shellcheck disable=SC2034 # for the health check
	RESUME_ON="OK WARNING"
	HOLD_AT_DRAIN=3
	# shellcheck source=/dev/null
	[ ! -e /etc/default/ibv_health ] || . /etc/default/ibv_health
	need_number HOLD_AT_DRAIN "$HOLD_AT_DRAIN"

	node=${SLURMD_NODENAME:-}
	[ -n "$node" ] || give_up "SLURMD_NODENAME is not set; it is slurmd that runs this"
	# Every user may read the faults in it. A critical node is drained without it too.
	umask 022
	mkdir -p "$run" || log "cannot create $run"
}

# put_mark NAME
put_mark() {
	touch "$run/$node.$1" || log "cannot write in $run"
}

# An operator who resumes the node says that it is repaired.
heed_resume() (
	ask_slurm
	[ -n "$in_service" ] && [ -e "$run/$node.out" ] || exit 0
	# shellcheck disable=SC2086 # a list of words
	output=$("$tool" repaired $CHECK_OPTIONS 2>&1) || give_up "$node was resumed, but: $output"
	rm -f "$run/$node.out" "$run/$node.boot"
	log "$node was resumed by hand, which ends its remembered faults"
)

# Sets verdict and level, its first word, and returns whether it calls for a drain.
# The level is empty if the verdict is no reason to change anything.
must_drain() {
	[ ! -e "$run/$node.out" ] || heed_resume
	# shellcheck disable=SC2086 # a list of words
	output=$("$tool" check --exit-status hook --state-file "$run/$node.state" $CHECK_OPTIONS 2>&1)
	status=$?
	verdict=$(printf '%s\n' "$output" | grep -aE -m1 '^(OK|WARNING|CRITICAL|UNKNOWN): ' |
		sed "s/\"/'/g; s/  *:/:/g")

	case $status/$verdict in
	0/OK:* | 1/WARNING:* | 2/CRITICAL:* | 3/UNKNOWN:*) level=${verdict%%:*} ;;
	0/UNKNOWN:*) level= ;; # it has no adapter, and needs none
	4/UNKNOWN:*)
		level=
		log "$node stays as it is for now: $verdict"
		;;
	# A typing error in a file that every node shares must not drain the cluster.
	*) give_up "no verdict, so $node stays as it is: $output" ;;
	esac
	[ -n "$level" ] && among "$level" "$DRAIN_ON"
}

# Whoever can open the file can hold its lock, so one that is not private is replaced.
lock() {
	find "$run/$node.lock" -perm /077 -delete 2>/dev/null
	(umask 077 && touch "$run/$node.lock") || return 0
	exec 9>>"$run/$node.lock"
	flock -w 20 9 || give_up "another run keeps $run/$node.lock locked"
}

# Sets state, as in IDLE+DRAIN, in_service, and reason, which may be empty. If
# that is ours, sets ours and appended to its two halves; left_over is ours on a
# node in service. Until this process ends no other of ours changes them.
ask_slurm() {
	lock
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
	*DRAIN* | DOWN* | *FAIL* | *REBOOT*) in_service='' left_over='' ;;
	*) in_service=yes left_over=$ours reason='' ours='' appended='' ;;
	esac
}

update() {
	answer=$(scontrol update NodeName="$node" "$@" 2>&1) || give_up "cannot update $node: $answer"
	log "$node: $*"
}

has_just_booted() {
	read -r seconds _ </proc/uptime && [ "${seconds%.*}" -lt "$boot_time" ]
}

# The count starts afresh with a hold, since whoever lifts that has had a look.
drain_anew() {
	if has_just_booted; then
		update State=DRAIN Reason="$mark$verdict$appended"
		put_mark boot
		return
	fi
	rm -f "$run/$node.boot"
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
	rm -f "$run/$node.clear" "$run/$node.fit"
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
	put_mark out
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
