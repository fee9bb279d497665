# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What a guest test sources on this machine, in place of tests/lib.sh.
# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
# shellcheck source=rig.sh
. "$TOP/tests/vm/rig.sh"

# kernel_log_faults DIR: prints splats, and errors that the guest did not expect.
# Only the console has what was logged during the shutdown.
kernel_log_faults() {
	touch "$1/expected-messages"
	grep -E 'WARNING:|BUG:|Oops|Call Trace|UBSAN|general protection' -h "$1"/{dmesg,console} || true
	grep -E '^kern *:(emerg|alert|crit|err) *:' "$1/dmesg" |
		grep -Ev -f "$1/expected-messages" || true
}

# vm_run [--efa COUNT] KERNEL SCRIPT [ARGUMENT...]: fails the test unless SCRIPT
# succeeds in a new guest and leaves a clean kernel log. What the guest wrote to
# its $WORK is in $VM_WORK afterwards.
vm_run() {
	local efa=0 status=0 links=() side='' kernel script obstacle faults

	if [[ $1 == --efa ]]; then
		efa=$2
		shift 2
	elif [[ $1 == --links ]]; then
		side=-$2
		mapfile -t links < <(rig_links "$2" "$3" "$4")
		shift 4
	fi
	kernel=$1 script=$(realpath "$2")
	shift 2
	obstacle=$(rig_obstacle)
	[[ -z $obstacle ]] || skip "$obstacle"

	VM_WORK=$WORK/$kernel-$(basename "$script" .sh)$side
	rig_prepare "$kernel" "$efa" "$VM_WORK" "dmesg -c >dmesg-boot
		bash ${script@Q} ${*@Q} </dev/null >output 2>&1
		status=\$?
		dmesg -x >\"\$WORK/dmesg\"
		dmesg -n warn
		exit \$status"
	echo "--- Linux $kernel: ${script#"$TOP"/} $*"
	rig_boot "$kernel" "$efa" "$VM_WORK" "${links[@]}" >"$VM_WORK/console" 2>&1 || status=$?
	cat "$VM_WORK/output" || true

	if [[ ! -f $VM_WORK/status ]]; then
		tail -n 60 "$VM_WORK/console"
		fail "the Linux $kernel guest crashed or timed out; see $VM_WORK"
	fi
	faults=$(kernel_log_faults "$VM_WORK")
	[[ $status -eq 0 && -z $faults ]] || tail -n 60 "$VM_WORK/dmesg"
	[[ -z $faults ]] || fail "Linux $kernel logged: $faults"
	[[ $status -eq 0 ]] || fail "the script exited $status on Linux $kernel; see $VM_WORK"
}

# vm_run_pair LINKS KERNEL SCRIPT [ARGUMENT...]: the same in two guests at once,
# whose eth0, eth1 and so on are joined. The script's first argument is its side,
# 1 or 2. Their $WORK is in $VM_WORK-1 and $VM_WORK-2 afterwards.
vm_run_pair() {
	local count=$1 status=0 obstacle sockets first

	obstacle=$(rig_obstacle)
	[[ -z $obstacle ]] || skip "$obstacle"
	# A socket's path must be short.
	sockets=$(mktemp -d)
	(vm_run --links 1 "$count" "$sockets" "$2" "$3" 1 "${@:4}") >"$WORK/side-1.log" 2>&1 &
	first=$!
	while [[ ! -S $sockets/$((count - 1)) ]] && kill -0 $first 2>/dev/null; do sleep 0.1; done
	(vm_run --links 2 "$count" "$sockets" "$2" "$3" 2 "${@:4}") >"$WORK/side-2.log" 2>&1 &
	for _ in 1 2; do
		wait -n && continue
		# The other would wait for its partner until its own timeout.
		status=1
		cat "$sockets"/*.pid 2>/dev/null | xargs -r kill || true
	done
	rm -r "$sockets"
	cat "$WORK"/side-{1,2}.log
	VM_WORK=$WORK/$2-$(basename "$3" .sh)
	[[ $status -eq 0 ]] || fail "a guest of the pair failed"
}
