# shellcheck shell=bash source=../vm/guests/selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# selftest-guest.sh ROUNDS: writes "OURS THEIRS" in Mb/s to "rounds" for each.
# Both write from rxe0 to rxe1.
. "$TOP/tests/vm/guests/selftest-lib.sh"
# shellcheck source=selftest-lib.sh
. "$TOP/tests/bench/selftest-lib.sh"

rxe_pair
ip link set lo up
perftest_with_gid rxe0

for ((round = 0; round < $1; round++)); do
	ours=$(ibv_health selftest rxe0 rxe1 --duration 1s --timeout 2m --json | first_write_mbps)

	"${perftest[@]}" --ib-dev rxe1 >server &
	wait_until file_has /proc/net/tcp ':4853 0+:0000 0A'
	"${perftest[@]}" --ib-dev rxe0 127.0.0.1 >client
	wait $!
	note_round "$ours"
done
