# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# An unprivileged recorder, against what "rdma statistic" and the netdev say.
. "$TOP/tests/vm/guest.sh"

mkdir -m 777 /run/recorder
dir=/run/recorder/history
metrics=/run/recorder/ibv_health.prom

# statistic DEVICE: "NAME VALUE" lines, sorted, as iproute2 has them.
statistic() {
	rdma -j statistic show link "$1/1" |
		jq -r '.[0] | del(.ifindex, .ifname, .port) | to_entries[] | "\(.key) \(.value)"' | sort
}

# totals DEVICE: the same from the textfile.
totals() {
	sed -nE "/counter=\"netdev_/d; s/^ibv_health_[a-z]+_total\{device=\"$1\",port=\"1\",counter=\"(.*)\"\} /\1 /p" "$metrics" | sort
}

totals_agree() { [[ $(totals "$1") == "$(statistic "$1")" ]]; }
recorded() { grep -Eqs -- "$1" "$dir"/*.tsv; }

step "two rxe devices on one link, and EFA"
echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
echo 1 >/proc/sys/net/ipv4/conf/all/accept_local
ip link set lo up
rxe_add 0
ip address add 10.0.0.2/24 dev p0
rdma link add rxe1 type rxe netdev p0
rxe_wait 1 ACTIVE
efa_load stock
statistic rxe0 >before

setpriv --reuid=65534 --regid=65534 --clear-groups \
	ibv_health record --dir "$dir" --textfile "$metrics" --interval 0.5 --timeout 1m 2>recorder.err &
recorder=$!
wait_until recorded '^sample'
assert_no_match "$(rdma resource)" ' ctx [1-9]'

step "traffic, then with every tenth packet lost"
rxe_traffic -n 100 -s 4096
modprobe -a nf_tables nft_numgen
nft 'add table inet t; add chain inet t in { type filter hook input priority 0; };
	add rule inet t in udp dport 4791 numgen random mod 10 == 0 drop'
rxe_traffic -n 15 -s 4096
nft flush ruleset
efa_counter 0 rx_bytes 5000

step "a flap"
rxe_set 0 no-carrier
wait_until recorded '^event.rxe0.*state_change..Active -> Down'
rxe_set 0 up
wait_until recorded '^event.rxe0.*state_change.* -> Active'
wait_until totals_agree rxe0
wait_until totals_agree rxe1
statistic rxe0 >after
sent=$(</sys/class/net/v0/statistics/tx_bytes)
assert_match "$(<after)" '^sent_pkts [1-9][0-9]{2,}$'
assert_match "$(<after)" '^(completer_retry_err|rcvd_seq_err) [1-9]'
assert_match "$(<"$metrics")" "^ibv_health_port_transmitted_bytes_total\{device=\"rxe0\",port=\"1\"\} $sent$"
assert_match "$(<"$metrics")" '^ibv_health_port_received_bytes_total\{device="efa_0",port="1"\} 5000$'
assert_match "$(<"$metrics")" '^ibv_health_finding\{code="link_flap",severity="warning",device="rxe0"'
assert_match "$(<"$metrics")" "^ibv_health_version_info\{.*rdma_core=\"$BASE\",kernel=\"$(uname -r | sed 's/[.+]/[&]/g')\"\} 1$"

step "the history adds up to the same, while it is being written"
ibv_health history --dir "$dir" --json --step 52w rxe0 >sum.json
assert_eq "$(jq -r '.ports[0].deltas | to_entries[] | select(.key | startswith("netdev_") | not) | "\(.key) \(.value)"' sum.json | sort)" \
	"$(join before after | awk '{ print $1, $3 - $2 }')" "the sum of the deltas"
assert_eq "$(jq -r '.ports[0].bytes_source' sum.json)" netdev
events=$(ibv_health history --dir "$dir" --events rxe0)
assert_eq "$(grep -c 'link_flap .*1 time$' <<<"$events")" 1 "flaps in: $events"
assert_match "$events" 'counter_errors .* began to rise'

step "in another network namespace, netlink has what sysfs hides"
# shellcheck disable=SC2016
unshare --net --mount sh -ec 'mount -t sysfs sysfs /sys
	test -d /sys/class/infiniband/rxe0/ports/1
	test ! -e /sys/class/infiniband/rxe0/ports/1/hw_counters
	exec ibv_health watch --json --count 2 --interval 0.5 --timeout 1m --counter "*" rxe0' >inside.json
assert_eq "$(jq -rs '.[-1].ports[0].readings | to_entries[] | "\(.key) \(.value)"' inside.json | sort)" \
	"$(statistic rxe0)" "the counters in the namespace"

step "a device is renamed, removed and added again"
expect_reads_in_removal other
total=$(totals rxe1 | grep '^sent_pkts ')
rdma dev set rxe1 name other
wait_until recorded '^event.other.*device_renamed..renamed from rxe1'
rdma link delete other
wait_until recorded '^event.other.*device_removed'
rdma link add other type rxe netdev p0
wait_until recorded '^event.other.*device_added'
has_total() { [[ $(totals other | grep '^sent_pkts ') == "$total" ]]; }
wait_until has_total
assert_match "$(statistic other)" '^sent_pkts 0$'

# seen_at_once EVENT_REGEX RDMA_COMMAND...: the commands run between two samples.
seen_at_once() {
	local lines

	sleep 2 # for the recorder to trust its list of devices again
	kill -STOP "$recorder"
	lines=$(cat "$dir"/*.tsv | wc -l)
	printf '%s\n' "${@:2}" | xargs -L1 rdma
	kill -CONT "$recorder"
	since() { cat "$dir"/*.tsv | tail -n "+$((lines + 1))"; }
	has_samples() { [[ $(since | grep -c ^sample) -ge 4 ]]; }
	wait_until has_samples
	assert_match "$(since | awk '/^sample/ { samples++ } samples < 4')" "$1"
}

step "the same names stand for other devices"
seen_at_once '^event.other.*device_added' "link delete other" "link add other type rxe netdev p0"
seen_at_once '^event.rxe0.*device_renamed..renamed from other' \
	"dev set rxe0 name spare" "dev set other name rxe0" "dev set spare name other"

kill "$recorder"
wait "$recorder"
assert_eq "$(<recorder.err)" ""
ibv_health history --dir "$dir" --plot "$WORK/history.svg"
