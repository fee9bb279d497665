# shellcheck shell=bash source=selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# One of two guests, n1 and n2. eth0 carries TCP, and two rails follow: rxe0 on
# eth1 and rxe1 on eth2. A guest's address on ethN is 10.0.N.SIDE.
. "$TOP/tests/vm/guests/selftest-lib.sh"

SIDE=$1
echo "n$SIDE" >/proc/sys/kernel/hostname
modprobe -a virtio_net crc32_generic rdma_rxe
echo 0 | tee /proc/sys/net/ipv6/conf/*/accept_dad >/dev/null
for n in 0 1 2; do
	echo "address add 10.0.$n.$SIDE/24 dev eth$n"
	echo "link set eth$n up"
done | ip -batch -
rdma link add rxe0 type rxe netdev eth1
rdma link add rxe1 type rxe netdev eth2
rxe_wait 0 ACTIVE
rxe_wait 1 ACTIVE
chmod 666 /dev/infiniband/*

# A rail's speed, and a resend now and then, follow the load on the host.
printf '[severity]\nrail_slow = notice\ncounter_errors = notice\n' >/run/lenient.conf

# on SIDE COMMAND...
on() { [[ $SIDE -ne $1 ]] || "${@:2}"; }

if [[ $SIDE -eq 1 ]]; then meet=(--peer 10.0.0.2:18520); else meet=(--listen 18520); fi
between=(ibv_health selftest "${meet[@]}" --timeout 5m --duration 100ms --config /run/lenient.conf)

# both NAME STATUS ARGUMENT...: n1 calls n2. The host compares the two NAME files.
both() {
	assert_status "$2" "${between[@]}" "${@:3}"
	echo "$output" >"$WORK/$1"
}

# drop RULE: the RoCE packets that come in and match it, in place of any other rule.
drop() {
	modprobe -a nf_tables nft_numgen
	nft "flush ruleset; add table inet t; add chain inet t in { type filter hook input priority 0; };
		add rule inet t in udp dport 4791 $1 drop"
}
