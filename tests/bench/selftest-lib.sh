# shellcheck shell=bash disable=SC2034
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the guests of selftest.bench share. Both programs write 64 KiB messages
# over IPv4, with our libraries.
ulimit -l unlimited
export LD_LIBRARY_PATH=$OUT/lib

# perftest_with_gid DEVICE: sets $perftest to use that device's IPv4 GID.
perftest_with_gid() {
	local gid

	gid=$(grep -ls ':ffff:0a00:' /sys/class/infiniband/"$1"/ports/1/gids/[0-3])
	perftest=(ib_write_bw --gid-index "${gid##*/}" --size 65536 --iters 300 --noPeak --CPU-freq)
}

first_write_mbps() {
	awk '/"write"/ && !found { found = 1 } found == 1 && /bandwidth_mbps/ { print $2 + 0; found++ }'
}

# note_round OURS: adds "OURS THEIRS" in Mb/s to "rounds", from the file "client".
note_round() {
	local theirs

	# Its megabytes are MiB.
	theirs=$(awk '$1 == 65536 { print $4 * 8 * 1.048576 }' client)
	assert_match "$1 $theirs" '^[1-9][0-9.]* [1-9][0-9.]*$'
	echo "$1 $theirs" >>rounds
}
