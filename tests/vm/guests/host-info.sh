# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Version reporting from the library to the device. Needs six devices.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

STOCK=$BUILD/stock/out/bin

# opens BIN: that build's ibv_devinfo can use the device.
opens() {
	assert_status 0 as_user "$1/ibv_devinfo" -d efa_0
	assert_match "$output" PORT_ACTIVE
}

# system_calls BIN: the names of those made while the device is open. The heap
# grows at other moments with another set of providers, so brk is left out.
system_calls() {
	strace -o /run/trace "$1/ibv_devinfo" -d efa_0 &>/dev/null
	sed -n '\|^openat(.*/dev/infiniband/uverbs|,$p' /run/trace | cut -d'(' -f1 | grep -vx brk
}

same_system_calls() {
	local patched

	patched=$(system_calls "$OUT/bin")
	assert_match "$patched" '^ioctl$'
	assert_eq "$patched" "$stock_calls" "system calls"
}

# commands_of COMMAND...: how many admin commands it costs.
commands_of() {
	local before

	before=$(efa_commands 0)
	"$@" >/dev/null
	echo $(($(efa_commands 0) - before))
}

step "stock driver: both libraries open it, and the device hears nothing"
efa_load stock
cp efa/0/host_info.bin /run/stock-probe
opens "$STOCK"
opens "$OUT/bin"
assert_eq "$(as_user efa-report efa_0)" "none 0 $VERSION"
assert_eq "$(efa_log 0 | cut -d' ' -f1,2)" "accepted len=180"
[[ ! -e /sys/class/infiniband/efa_0/host_info ]] || fail "the stock driver has a table"
stock_calls=$(system_calls "$STOCK")
same_system_calls
stock_commands=$(commands_of efa-report efa_0)

step "patched driver: the probe-time message is the same"
efa_forget 0
efa_load patched
cmp efa/0/host_info.bin /run/stock-probe
assert_eq "$(as_user cat /sys/class/infiniband/efa_0/host_info/{format,state,error,sent,versions})" \
	$'1\ndisabled\n0\n(unreported) 0 0 -\n(invalid) 0 0 -\n(other) 0 0 -'

step "the stock library and EFA_REPORT_VERSION=0 are counted; a monitor is not"
opens "$STOCK"
assert_eq "$(EFA_REPORT_VERSION=0 efa-report efa_0)" "none 0 -"
assert_eq "$(EFA_REPORT_VERSION=monitor efa-report efa_0)" "ignored 0 $VERSION"
assert_eq "$(info 0 versions)" $'(unreported) 2 0 -\n(invalid) 0 0 -\n(other) 0 0 -'

step "with the parameter off it is recorded, and turning that on sends it"
assert_eq "$(as_user efa-report efa_0)" "recorded 0 $VERSION"
assert_eq "$(row 0 "$VERSION")" "1 0 recorded"
assert_eq "$(received 0)" ""
assert_status 1 as_user tee /sys/module/efa/parameters/send_userspace_version
sending 1
wait_until file_has /sys/class/infiniband/efa_0/host_info/sent .
assert_eq "$(received 0)" "accepted $VERSION"
assert_eq "$(info 0 state) $(info 0 sent) $(row 0 "$VERSION")" "enabled $VERSION 1 0 sent"
cmp -n 180 efa/0/host_info.bin /run/stock-probe
assert_eq "$(received 1)" "" "another device's log"

step "later opens cost no admin command and no system call"
opens "$OUT/bin"
assert_eq "$(efa-report efa_0)" "already-sent 0 $VERSION"
assert_eq "$(commands_of efa-report efa_0)" "$stock_commands" "admin commands"
same_system_calls
sending 0
assert_eq "$(efa-raw "$(node 0)" later)" "recorded 0"
assert_eq "$(received 0)" "accepted $VERSION"

step "each mode of the device"
expect_kernel_message 'Failed to (process command SET_FEATURE|submit set_feature)'
modes=(accept absent reject once stock-size)
for n in "${!modes[@]}"; do
	efa_mode "$n" "${modes[n]}"
	efa_forget "$n"
done
efa_load patched send_userspace_version=1
assert_eq "$(EFA_REPORT_VERSION=monitor efa-report efa_0)" "ignored 0 $VERSION"
assert_eq "$(received 0)" ""

assert_eq "$(as_user efa-report efa_1)" "unsupported 0 $VERSION"
assert_eq "$(info 1 state) $(row 1 "$VERSION")" "unsupported 1 0 unsupported"
assert_eq "$(efa_log 1)" ""

# Device 2 refused the probe-time message, so it gets no other.
efa_mode 2 accept
assert_eq "$(as_user efa-report efa_2)" "device-error 22 $VERSION"
assert_eq "$(info 2 state) $(info 2 error) $(row 2 "$VERSION")" "failed 22 1 0 stopped"
assert_eq "$(efa_log 2 | cut -d' ' -f1,2)" "rejected len=180"

for n in 3 4; do
	assert_eq "$(as_user efa-report "efa_$n")" "device-error 22 $VERSION" "${modes[n]}"
	efa_mode "$n" accept
	sending 1
	assert_eq "$(efa-raw "$(node "$n")" other "$VERSION")" $'device-error 22\ndevice-error 22'
	assert_eq "$(received "$n")" "rejected $VERSION"
	assert_eq "$(info "$n" state) $(info "$n" error) $(info "$n" sent)" "failed 22 "
	assert_eq "$(row "$n" "$VERSION"), $(row "$n" other)" "2 0 failed, 1 0 stopped"
done

step "parallel opens send once"
for n in {1..8}; do
	as_user efa-report efa_0 >"/run/open.$n" &
done
wait
assert_eq "$(sort /run/open.* | uniq -c | xargs)" "7 already-sent 0 $VERSION 1 sent 0 $VERSION"
assert_eq "$(received 0)" "accepted $VERSION"
assert_eq "$(row 0 "$VERSION")" "8 0 sent"

step "an open that the device refuses is tried once"
expect_kernel_message 'efa_0: Failed to (process command ALLOC_UAR|allocate uar)'
efa_set 0 contexts reject
assert_status 1 efa-report efa_0
assert_eq "$(</sys/class/infiniband/efa_0/hw_counters/alloc_ucontext_err)" 1 "failed opens"

step "the open that meets a silent device succeeds, and the next fails"
expect_kernel_message 'efa_5: '
efa_mode 5 hang
assert_eq "$(efa-raw "$(node 5)" "$VERSION")" "device-error 62"
assert_eq "$(info 5 state) $(info 5 error) $(row 5 "$VERSION")" "failed 62 1 0 failed"
assert_status 1 efa-report efa_5
assert_eq "$(received 5)" "unanswered $VERSION"
