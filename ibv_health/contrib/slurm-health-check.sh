#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Slurm's HealthCheckProgram: drains this node with ibv_health's finding as the
# reason, and lifts no drain but its own.
# shellcheck source=slurm-common.sh
. "$(dirname "$(readlink -f "$0")")/slurm-common.sh"

# A reason cannot be set to nothing. If ours stayed on a resumed node, Slurm would
# keep it for a drain of its own, and we would lift that.
no_reason=none

# Prints what was appended to our reason, without the causes of being down that
# Slurm leaves there when the node comes back.
other_drains() {
	printf '%s\n' "$appended" |
		sed -E 's/ : (Not responding|ResumeTimeout reached|reboot (issued|complete|timed out))//g; s/^ : //'
}

# Takes our part out of the reason, and leaves the node as the rest asks.
withdraw() {
	others=$(other_drains)
	if [ -n "$others" ]; then
		update State=DRAIN Reason="${appended#" : "}"
		return
	fi
	rm -f "$run/$node.out" "$run/$node.boot"
	case $state in
	# Unlike RESUME, UNDRAIN leaves it down. ReturnToService=1 then brings it back
	# only if the reason is exactly "Not responding".
	DOWN*)
		appended=${appended#" : "}
		update State=UNDRAIN Reason="${appended:-Went down while drained for an RDMA fault, which is gone}"
		;;
	*DRAIN*) update State=UNDRAIN Reason=$no_reason ;;
	esac
}

resume() {
	[ ! -e "$run/$node.clear" ] || return 0
	ask_slurm
	# A prolog may have drained it while we waited for the lock.
	[ -e "$run/$node.fit" ] || return 0
	[ -z "$left_over" ] || update Reason=$no_reason
	case $ours in
	"" | *"$held") ;;
	*)
		[ "$state" = "${state#*REBOOT}" ] || return 0
		withdraw
		;;
	esac
	put_mark clear
}

may_resume() {
	[ -n "$level" ] && among "$level" "$RESUME_ON" && return
	[ -e "$run/$node.boot" ] && among "$level" "OK WARNING"
}

set_up
put_mark fit
if must_drain; then
	drain
elif may_resume; then
	resume
fi
