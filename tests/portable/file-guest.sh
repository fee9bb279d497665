# shellcheck shell=bash source=../vm/guests/selftest-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# file-guest.sh FILE ROOT...: the portable file on rxe, in roots that have only glibc and rdma-core.
. "$TOP/tests/vm/guests/selftest-lib.sh"

rxe_pair
cp "$1" /run/ibv_health
expected=$(ibv_health)
for root in "${@:2}"; do
	for folder in dev proc sys run; do mount --bind /$folder "$root/$folder"; done
	tool=(chroot "$root" /run/ibv_health)
	release=$(awk '$1 == "libibverbs1" { sub(/-.*/, "", $2); print $2 }' "$root/packages")
	step "libibverbs $release, $(grep '^libc6 ' "$root/packages")"
	assert_eq "$("${tool[@]}")" "$expected"
	assert_status 0 "${tool[@]}" check --expect-ports 2 --min-mtu 1024
	assert_no_match "$output" NOTICE
	assert_status 0 "${tool[@]}" versions
	assert_match "$output" "$release"
	assert_status 0 "${tool[@]}" "${selftest[@]:1}" rxe0 rxe1
	assert_status 0 "${tool[@]}" record --dir "/run/history-$release" --interval 200ms --count 3
	assert_status 0 "${tool[@]}" review --dir "/run/history-$release"
	assert_match "$output" '^2 of 2 links on record'
done

step "a libibverbs that lacks a verb"
mkdir /run/old
sed 's/_ibv_query_gid_ex/_ibv_query_gid_xx/' "$2/usr/lib/x86_64-linux-gnu/libibverbs.so.1" >/run/old/libibverbs.so.1
tool=(env LD_LIBRARY_PATH=/run/old chroot "$2" /run/ibv_health)
assert_status 0 "${tool[@]}" check --expect-ports 2 --min-mtu 1024
assert_no_match "$output" NOTICE
assert_status 3 "${tool[@]}" selftest rxe0 --timeout 1m
assert_match "$output" 'this libibverbs lacks ibv_query_gid_ex'
