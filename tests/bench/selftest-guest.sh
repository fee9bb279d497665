# shellcheck shell=bash source=../vm/guests/selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# selftest-guest.sh ROUNDS: writes "OURS THEIRS" in Mb/s to "rounds" for each.
# Both write 64 KiB messages from rxe0 to rxe1 over IPv4, with our libraries.
. "$TOP/tests/vm/guests/selftest-lib.sh"

rxe_pair
ip link set lo up
ulimit -l unlimited
export LD_LIBRARY_PATH=$OUT/lib
perftest=(ib_write_bw --gid-index 1 --size 65536 --iters 300 --noPeak --CPU-freq)

for ((round = 0; round < $1; round++)); do
	ours=$(ibv_health selftest rxe0 rxe1 --duration 1s --timeout 2m --json |
		awk '/"write"/ { found = 1 } found == 1 && /bandwidth_mbps/ { print $2 + 0; found++ }')

	"${perftest[@]}" --ib-dev rxe1 >server &
	wait_until file_has /proc/net/tcp ':4853 0+:0000 0A'
	# Its megabytes are MiB.
	theirs=$("${perftest[@]}" --ib-dev rxe0 127.0.0.1 | tee client |
		awk '$1 == 65536 { print $4 * 8 * 1.048576 }')
	wait $!
	assert_match "$ours $theirs" '^[1-9][0-9.]* [1-9][0-9.]*$'
	echo "$ours $theirs" >>rounds
done
