# shellcheck shell=bash source=../vm/guests/holders-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The guest's part of crowd.bench: $1 real processes each open 32 rxe devices. It
# writes the longest interval, in milliseconds, to the file "longest".
. "$TOP/tests/vm/guests/holders-lib.sh"

modprobe -a crc32_generic rdma_rxe veth
for n in {1..16}; do
	echo "link add v$n type veth peer name p$n"
	printf 'link set %s up\n' "v$n" "p$n"
done | ip -batch -
for link in {v,p}{1..16}; do echo "link add rxe_$link type rxe netdev $link"; done | rdma -b -
echo 1000000 >/proc/sys/fs/file-max
date -s 14:05 >/dev/null # far from the end of an hour, when a segment is compressed
recorded() { grep -Eqs -- "$1" /run/history/{,holders/}*.tsv; }

ibv_health record --dir /run/history --timeout 1m &
pid[recorder]=$!
wait_until recorded '^sample'
in_job 4242 hold-crowd "$1" >/run/crowd.out &
pid[crowd]=$!
until [[ -s /run/crowd.out ]]; do
	kill -0 "${pid[crowd]}"
	sleep 2
done
waited=0
until recorded "processes=$1"; do
	((++waited < 600)) || fail "the recorder never saw all $1"
	sleep 2
done
ip link set v1 down
wait_until recorded '^event.rxe_v1.*state_change'
sleep 20
release recorder
ibv_health versions --dir /run/history --job 4242
assert_match "$(ibv_health history --dir /run/history --events rxe_v1)" 'state_change +Active -> Down'
zstd -dc /run/history/*.zst | awk '$1 == "sample" && $3 > most { most = $3 } END { print most }' >"$WORK/longest"
