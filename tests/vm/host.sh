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
	local efa=0 status=0 kernel script obstacle faults

	if [[ $1 == --efa ]]; then
		efa=$2
		shift 2
	fi
	kernel=$1 script=$(realpath "$2")
	shift 2
	obstacle=$(rig_obstacle)
	[[ -z $obstacle ]] || skip "$obstacle"

	VM_WORK=$WORK/$kernel-$(basename "$script" .sh)
	rig_prepare "$kernel" "$efa" "$VM_WORK" "dmesg -c >dmesg-boot
		bash ${script@Q} ${*@Q} </dev/null >output 2>&1
		status=\$?
		dmesg -x >\"\$WORK/dmesg\"
		dmesg -n warn
		exit \$status"
	echo "--- Linux $kernel: ${script#"$TOP"/} $*"
	rig_boot "$kernel" "$efa" "$VM_WORK" >"$VM_WORK/console" 2>&1 || status=$?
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
