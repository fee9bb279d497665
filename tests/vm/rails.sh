# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the tests of selftest between two guests source on this machine.
# shellcheck source=host.sh
. "$(dirname "${BASH_SOURCE[0]}")/host.sh"
# shellcheck source=../workload/validate.sh
. "$TOP/tests/workload/validate.sh"

need_commands jq nft

# run_rails KERNEL SCRIPT: both guests must have printed the same in each file.
run_rails() {
	local file

	vm_run_pair 3 "$1" "$TOP/tests/vm/guests/$2"
	for file in "$VM_WORK-1"/*.txt; do
		diff "$file" "$VM_WORK-2/${file##*/}" || fail "the two ends differ in ${file##*/}"
	done
	for file in "$VM_WORK-1"/*.json; do
		diff <(jq 'del(.host, .peer)' "$file") <(jq 'del(.host, .peer)' "$VM_WORK-2/${file##*/}") ||
			fail "the two ends differ in ${file##*/}"
	done
	validate_json selftest "$VM_WORK"-[12]/*.json
}

# holds FILE FILTER: jq finds it true of the caller's FILE.
holds() { jq -e "$2" "$VM_WORK-1/$1" >/dev/null || fail "not true of $VM_WORK-1/$1: $2"; }
