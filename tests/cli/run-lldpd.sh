#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Lays each line "HOST NETDEV SWITCH PORT" of ./cables as a veth pair, with an lldpd in a network
# namespace for each end, and saves what the hosts see. fabrics.py gives it namespaces.
set -eu
export PATH=$PATH:/usr/sbin
declare -A pids

enter() {
	nsenter --net="/proc/${pids[$1]}/ns/net" "${@:2}"
}

if [ $# = 0 ]; then
	exec unshare --mount-proc bash "$0" with-proc
fi
# lldpcli runs as a user of its own, which cannot enter the test's folder.
mount -t tmpfs -o mode=755 none /run
hosts=$(cut -d ' ' -f 1 cables | sort -u)
for name in $(cut -d ' ' -f 1,3 cables | tr ' ' '\n' | sort -u); do
	printf 'configure %s\n' "lldp tx-interval 1" "lldp portidsubtype ifname" "system hostname $name" >"/run/$name.conf"
	unshare --net lldpd -d -u "/run/$name.sock" -O "/run/$name.conf" -p "$PWD/$name.pid" 2>"$name.log" &
	pids[$name]=$!
	until [ -S "/run/$name.sock" ]; do
		kill -0 $!
		sleep 0.05
	done
done
while read -r host netdev switch port; do
	ip link add "$netdev" netns "${pids[$host]}" type veth peer name "$port" netns "${pids[$switch]}"
	enter "$host" ip link set "$netdev" up
	enter "$switch" ip link set "$port" up
done <cables

ask=(-R exec -w "${hosts//$'\n'/,}" lldpcli -u /run/%h.sock -f keyvalue show neighbors)
until [ "$(pdsh "${ask[@]}" | tee pdsh.txt | grep -c '\.port\.ifname=')" = "$(wc -l <cables)" ]; do
	sleep 0.2
done
clush -b "${ask[@]}" >clush-b.txt </dev/null
