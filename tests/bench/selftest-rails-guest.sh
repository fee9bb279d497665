# shellcheck shell=bash source=../vm/guests/rails-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# selftest-rails-guest.sh SIDE ROUNDS: as selftest-guest.sh, but from the first
# guest's rxe0 to the second's.
. "$TOP/tests/vm/guests/rails-lib.sh"
# shellcheck source=selftest-lib.sh
. "$TOP/tests/bench/selftest-lib.sh"

# It fails at once if the other guest does not listen yet.
call_perftest() { "${perftest[@]}" --ib-dev rxe0 10.0.0.2 >client 2>&1; }

perftest_with_gid rxe0
for ((round = 0; round < $2; round++)); do
	# Each direction has half of the duration, and the caller's comes first.
	ours=$("${between[@]}" rxe0 --duration 2s --json | first_write_mbps)
	on 2 "${perftest[@]}" --ib-dev rxe0 >server
	on 1 wait_until call_perftest
	on 1 note_round "$ours"
done
