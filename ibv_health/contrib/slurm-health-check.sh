#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Slurm's HealthCheckProgram: drains this node with ibv_health's finding as the
# reason, and lifts no drain but its own.
set -fu

# slurmd passes neither PATH nor SLURM_CONF. /etc/default/ibv_health may export
# them, and may set the three that follow.
export PATH=/usr/local/bin:/usr/bin:/bin
CHECK_OPTIONS=
DRAIN_ON="CRITICAL UNKNOWN"
RESUME_ON="OK WARNING"
# shellcheck source=/dev/null
[ ! -e /etc/default/ibv_health ] || . /etc/default/ibv_health

mark="ibv_health: "
run=/run/ibv_health-slurm

log() {
	echo "slurm-health-check: $*" >&2
	logger -t ibv_health-slurm -- "$*" 2>/dev/null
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

# Sets state, as in IDLE+DRAIN, and reason, which is empty if there is none.
ask_slurm() {
	answer=$(scontrol show node "$node" 2>&1) || give_up "cannot ask Slurm about $node: $answer"
	state=$(printf '%s\n' "$answer" | sed -n 's/^ *State=\([^ ]*\).*/\1/p' | sed q)
	reason=$(printf '%s\n' "$answer" | sed -n 's/^ *Reason=//p' | sed 's/ \[[^[]*@[^[]*\]$//; q')
	[ -n "$state" ] || give_up "Slurm gave no state for $node"
}

update() {
	answer=$(scontrol update NodeName="$node" "$@" 2>&1) || give_up "cannot update $node: $answer"
	log "$node: $*"
}

drain() {
	rm -f "$run/$node.clear"
	ask_slurm
	case $state/$reason in
	*DRAIN*/"$mark$verdict") ;;
	"$state/" | "$state/$mark"*) update State=DRAIN Reason="$mark$verdict" ;;
	*) log "$node is $verdict; keeping the reason that it has: $reason" ;;
	esac
}

# The .clear file spares slurmctld a request from each healthy node on each run.
resume() {
	[ ! -e "$run/$node.clear" ] || return 0
	ask_slurm
	case $state/$reason in
	*REBOOT*/"$mark"*) return 0 ;;
	# Unlike RESUME, this leaves a node down that is down for another cause.
	*DRAIN*/"$mark"*) update State=UNDRAIN ;;
	esac
	touch "$run/$node.clear"
}

node=${SLURMD_NODENAME:-}
[ -n "$node" ] || give_up "SLURMD_NODENAME is not set; slurmd runs this as its HealthCheckProgram"
mkdir -p "$run" || give_up "cannot create $run"

# shellcheck disable=SC2086 # a list of words
output=$("@CMAKE_INSTALL_FULL_BINDIR@/ibv_health" check --state-file "$run/$node.state" \
	$CHECK_OPTIONS 2>&1)
status=$?
verdict=$(printf '%s\n' "$output" | grep -E -m1 '^(OK|WARNING|CRITICAL|UNKNOWN): ' | tr '"' "'")

# A typing error in a file that every node shares must not drain the cluster.
case $status/$verdict in
0/OK:* | 1/WARNING:* | 2/CRITICAL:* | 3/UNKNOWN:*) ;;
*) give_up "no verdict, so $node stays as it is: $output" ;;
esac

if among "${verdict%%:*}" "$DRAIN_ON"; then
	drain
elif among "${verdict%%:*}" "$RESUME_ON"; then
	resume
fi
