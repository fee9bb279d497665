# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What a script sources inside the guest: assertions, devices and users.
set -Eeuo pipefail
trap 'echo "FAIL: ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND exited $?" >&2' ERR

[[ -d /run/kernel ]] || {
	echo "$0 loads kernel modules and runs only in a guest" >&2
	exit 1
}
export PATH=$OUT/bin:$OUT/test-bin:$PATH

# Assertions

# step TEXT: names what follows, with the time since boot.
step() {
	local uptime

	read -r uptime _ </proc/uptime
	echo "[$uptime] $*"
}

fail() {
	echo "FAIL: ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
	exit 1
}

# assert_eq FOUND EXPECTED [WHAT]
assert_eq() {
	[[ $1 == "$2" ]] || fail "${3:-value}: expected '$2', found '$1'"
}

# assert_match TEXT REGEX and assert_no_match TEXT REGEX go line by line.
assert_match() {
	grep -Eq -- "$2" <<<"$1" || fail "no line matches '$2' in:"$'\n'"$1"
}

assert_no_match() {
	! grep -Eq -- "$2" <<<"$1" || fail "a line matches '$2' in:"$'\n'"$1"
}

# assert_status STATUS COMMAND...: leaves both of its streams in $output.
assert_status() {
	local status=0

	output=$(
		trap - ERR
		"${@:2}" 2>&1
	) || status=$?
	[[ $status -eq $1 ]] || fail "'${*:2}' exited $status, not $1:"$'\n'"$output"
}

# wait_until COMMAND...: retries for up to two minutes.
wait_until() {
	local deadline=$((SECONDS + 120))

	until "$@"; do
		((SECONDS < deadline)) || fail "timed out waiting for: $*"
		sleep 0.1
	done
}

# file_has FILE REGEX, for wait_until.
file_has() { grep -Eqs -- "$2" "$1"; }

# expect_kernel_message REGEX: such errors in the kernel log do not fail the test.
expect_kernel_message() { echo "$1" >>"$WORK/expected-messages"; }

# expect_reads_in_removal DEVICE_REGEX: rdma_rxe drops a device's netdev before its
# files, and logs each read in between.
expect_reads_in_removal() { expect_kernel_message " ($1): rxe_query_port: returned err = -19\$"; }

# Users

# as_user COMMAND...: runs a program as nobody, with no capability.
as_user() { setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; }

# Soft-RoCE

# rxe_add N: rxeN, Active, on the veth vN with address 10.0.N.1. Its peer is pN.
rxe_add() {
	[[ -d /sys/module/rdma_rxe ]] || modprobe -a crc32_generic rdma_rxe veth
	ip -batch - <<-BATCH
		link add v$1 type veth peer name p$1
		address add 10.0.$1.1/24 dev v$1
		link set v$1 up
		link set p$1 up
	BATCH
	rdma link add "rxe$1" type rxe netdev "v$1"
	rxe_wait "$1" ACTIVE
}

rxe_wait() { wait_until file_has "/sys/class/infiniband/rxe$1/ports/1/state" "$2"; }

# rxe_set N up|no-carrier|down
rxe_set() {
	local own=up peer=up state=DOWN

	case $2 in
	up) state=ACTIVE ;;
	no-carrier) peer=down ;;
	down) own=down ;;
	*) fail "rxe_set: unknown state '$2'" ;;
	esac
	ip link set "v$1" "$own"
	ip link set "p$1" "$peer"
	rxe_wait "$1" "$state"
}

# rxe_traffic PINGPONG_OPTION...: RC traffic between rxe0 and rxe1.
# Under loss ibv_rc_pingpong can fail or wait for ever, for instance when one side
# leaves before the other has its last acknowledgement. Then it runs again.
rxe_traffic() {
	local pingpong=(timeout 40 ibv_rc_pingpong -g 1 "$@") port server status

	for port in {18515..18519}; do
		"${pingpong[@]}" -p "$port" -d rxe0 >/dev/null &
		server=$! status=0
		wait_until grep -Eq ":$(printf %04X "$port") 0+:0000 0A" /proc/net/tcp /proc/net/tcp6
		"${pingpong[@]}" -p "$port" -d rxe1 127.0.0.1 >/dev/null || status=$?
		wait "$server" || status=$?
		[[ $status -ne 0 ]] || return 0
		echo "ibv_rc_pingpong exited $status"
	done
	fail "ibv_rc_pingpong never finished"
}

# The emulated EFA devices

# efa_load stock|patched|FILE [PARAMETER=VALUE...]: replaces any loaded driver.
efa_load() {
	local module=$1

	case $1 in
	stock) module=$TOP/build/driver/$KERNEL-stock/efa.ko ;;
	patched) module=$TOP/build/driver/$KERNEL/efa.ko ;;
	esac
	[[ -d /sys/module/ib_uverbs ]] || modprobe -a ib_uverbs crc16
	[[ ! -d /sys/module/efa ]] || rmmod efa
	insmod "$module" "${@:2}"
	[[ -d /sys/class/infiniband/efa_0 ]] || fail "the driver found no device"
}

# efa_set N NAME VALUE: a setting of device N; see efa_sim/README.md.
efa_set() { echo "$3" >"$WORK/efa/$1/$2"; }

# efa_mode N MODE: how device N answers HOST_INFO.
efa_mode() { efa_set "$1" host_info_mode "$2"; }

# efa_counter N NAME VALUE: returns once the kernel's cached value has expired.
efa_counter() {
	efa_set "$@"
	sleep 0.05
}

# efa_log N: one line for each HOST_INFO that device N has received.
efa_log() { cat "$WORK/efa/$1/host_info.log"; }

# efa_commands N: how many admin commands device N has received.
efa_commands() { wc -l <"$WORK/efa/$1/admin.log"; }

# efa_forget N: empties both records.
efa_forget() {
	: >"$WORK/efa/$1/host_info.log"
	: >"$WORK/efa/$1/admin.log"
}
