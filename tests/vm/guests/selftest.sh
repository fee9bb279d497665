# shellcheck shell=bash source=selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# ibv_health selftest on good and bad links.
. "$TOP/tests/vm/guests/selftest-lib.sh"

link_bytes() { echo $(($(</sys/class/net/v0/statistics/tx_bytes) + $(</sys/class/net/v0/statistics/rx_bytes))); }

rxe_pair
chmod 666 /dev/infiniband/*

step "loopback, without root, within the gates"
before=$(link_bytes)
assert_status 0 as_user "${selftest[@]}" rxe0 --min-bandwidth 0.001 --max-latency 10s
echo "$output"
assert_match "$output" '^OK: rxe0/1 loopback, so no cable was tested: '
assert_match "$output" '^NOTICE \[cable_untested\]'
assert_match "$output" 'GID [0-9]+ \(::ffff:10\.0\.0\.1\)'
assert_match "$output" '^ +RDMA read +[0-9.]+ us +[0-9.]+ us +[0-9.]+ Gb/s +[0-9.]+%$'
assert_no_match "$output" $'\r'
(($(link_bytes) - before < 10000)) || fail "the loopback used the link"

step "port to port: every verified byte crosses the link"
before=$(link_bytes)
"${selftest[@]}" 'rxe[0],rxe1:1' --json >good.json
crossed=$(($(link_bytes) - before))
assert_eq "$(jq -c --argjson crossed $crossed '[.status, .loopback, .stopped_at, [.ports[].netdev],
	.verified_bytes > 393216 and .verified_bytes < $crossed,
	all(.operations[]; .bandwidth_mbps > 0 and .latency_p99_us >= .latency_median_us)]' good.json)" \
	'["ok",false,null,["v0","p0"],true,true]'

step "the gates"
expect 2 '^CRITICAL: rxe0/1: .* Gb/s, expected at least 400' rxe0 --min-bandwidth 400 --max-latency 0.5
assert_match "$output" '\[latency_high\] .*RDMA write took a median of .* expected at most 0.5$'

step "datagrams"
expect 0 '^OK: rxe0/1 to rxe1/1: send [0-9.]+ Gb/s' rxe0 rxe1 --transport ud
assert_no_match "$output" 'RDMA write'

step "100% loss"
modprobe nf_tables
nft 'add table inet t; add chain inet t in { type filter hook input priority 0; };
	add rule inet t in udp dport 4791 drop'
expect 2 'moving small messages failed: send of 1 byte' rxe0 rxe1
nft flush ruleset

step "mismatched MTUs"
ip link set p0 mtu 9000
expect 2 'moving full-MTU messages failed' rxe0 rxe1
assert_match "$output" 'The MTUs differ: 1024 on rxe0 and 4096 on rxe1'
ip link set p0 mtu 1500

step "a signal"
ibv_health selftest rxe0 rxe1 --duration 1m --timeout 10m --json >signal.json &
before=$(link_bytes)
has_traffic() { (($(link_bytes) - before > 600000)); }
wait_until has_traffic
assert_match "$(rdma resource)" 'mr 1'
kill -TERM $!
status=0
wait $! || status=$?
assert_eq $status 143
assert_all_freed
assert_match "$(<signal.json)" 'was given up: got a signal'

step "low memlock"
expect_kernel_message 'rxe_reg_user_mr: returned err = -12'
assert_status 2 as_user prlimit --memlock=65536 "${selftest[@]}" rxe0
assert_match "$output" '^CRITICAL: rxe0/1: registering memory failed: ibv_reg_mr'
assert_match "$output" 'RLIMIT_MEMLOCK is 64 KiB'

step "a flipped bit"
with_fault corrupt-0 expect 2 'RDMA write of 65536 bytes: the byte at offset 65535 is wrong' rxe0

step "no address"
ip address flush dev p0
expect 2 '^CRITICAL: rxe1/1: choosing an address failed: p0 has no IP address' rxe0 rxe1

step "EFA"
efa_load stock
expect 3 '^UNKNOWN: efa_0/1: the device has no RC queue pairs' efa_0 --transport rc
assert_match "$output" '^Passed: opening the device, checking the port, allocating a protection domain\.$'
# Datagrams are its default. The emulated device has no data path to go on with.
expect_kernel_message 'efa_0: Failed to (process command REG_MR|register mr)'
assert_status 2 "${selftest[@]}" efa_0 --json
echo "$output" >efa.json
assert_eq "$(jq -c '[.transport, .passed_steps[3], .ports[0].gid_index]' efa.json)" '["ud","choose_address",0]'
