# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The driver's guards: bad reports, too many, and removal. Needs four devices.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

# answer STATUS VERSION [OPTION...]: the open succeeds with that status.
answer() {
	assert_eq "$(as_user efa-raw "${@:3}" -- "$(node 1)" "$2")" "$1 0" "answer to ${*:2}"
}

lines() { grep -c -- "$1" || true; }

efa_load patched send_userspace_version=1
log_lines=$(dmesg | wc -l)

step "100 versions from an unprivileged user"
efa_forget 0
started=$SECONDS
answers=$(as_user efa-raw "$(node 0)" v{1..100})
assert_eq "$(head -n 4 <<<"$answers" | uniq)" "sent 0"
assert_eq "$(tail -n 84 <<<"$answers" | uniq)" "held 0"
sends=$(received 0 | wc -l)
((sends <= 4 + (SECONDS - started + 1) / 2)) || fail "$sends sends in $((SECONDS - started)) s"
assert_eq "$(info 0 versions | lines '^v.* 1 0 capped$')" 32
assert_eq "$(row 0 v68), $(row 0 v69), $(row 0 '(other)')" ", 1 0 capped, 68 0 -"

# Device 0 works off its queue meanwhile.
step "malformed reports are counted and never sent"
answer invalid ""
answer invalid "$(printf 'x%.0s' {1..32})"
for string in $'a\nb' $'a\x01' $'a\x7f' $'caf\xc3\xa9' "a b" "a/b" "%s" "(other)"; do
	answer invalid "$string"
done
answer invalid 1.0 -p 20 # after the terminator
answer invalid 1.0 -p 4  # format
answer invalid 1.0 -p 7  # flags
answer invalid 1.0 -s 39
answer invalid 1.0 -s 8
answer invalid 1.0 -s 200 -p 40
answer invalid 1.0 -s 200 -p 199
assert_eq "$(row 1 '(invalid)')" "17 0 -"

step "without the magic number there is no report and no reply"
answer none 1.0 -p 0
answer none 1.0 -s 0
answer none 1.0 -s 3
assert_eq "$(row 1 '(unreported)')" "3 0 -"
assert_eq "$(received 1)" ""

step "a zero tail, any reply size and the whole alphabet are accepted"
longest=09AZaz.+~_-$(printf 'x%.0s' {1..20})
answer sent "$longest" -s 200
answer already-sent "$longest" -r 200
answer already-sent "$longest" -r 8
answer none "$longest" -r 0
assert_eq "$(received 1)" "accepted $longest"
assert_eq "$(row 1 "$longest")" "4 0 sent"

step "versions in use are not evicted"
efa-raw -k "$(node 2)" k{1..34} k1 >/run/kept &
holder=$!
wait_until file_has /run/kept .
assert_eq "$(info 2 versions | lines '^k')" 32
assert_eq "$(row 2 k1), $(row 2 k32), $(row 2 '(other)')" "2 2 sent, 1 1 capped, 2 2 -"
kill "$holder"
wait "$holder" || true
assert_eq "$(info 2 versions | cut -d' ' -f3 | uniq)" 0 "live contexts"

step "held versions go without another open, evicted or not, up to the cap"
wait_until file_has /sys/class/infiniband/efa_0/host_info/state capped
((SECONDS - started >= 23)) || fail "16 sends took only $((SECONDS - started)) s"
assert_eq "$(info 0 sent | xargs)" "$(echo v{1..16})"
assert_eq "$(efa-raw "$(node 0)" v1 v101)" $'already-sent 0\nheld 0'
assert_eq "$(received 0 | xargs)" "$(echo "accepted v"{1..16})"
assert_eq "$(efa_commands 0)" $((102 * 2 + 16)) "admin commands"
assert_eq "$(dmesg | tail -n "+$((log_lines + 1))" | grep -iE 'efa|infiniband' || true)" "" "kernel log"

step "unloading drops the sends that wait"
efa-raw "$(node 3)" p{1..16} >/dev/null
assert_eq "$(row 3 p16)" "1 0 pending"
rmmod efa
before=$(received 3)
assert_no_match "$before" p16
sleep 3
assert_eq "$(received 3)" "$before"

step "unloading waits for a send in flight, and a reload starts afresh"
expect_kernel_message 'efa_0.*(Failed to (process|submit)|didn.t)'
efa_load patched
efa_forget 0
assert_eq "$(efa-raw "$(node 0)" first second)" $'recorded 0\nrecorded 0'
efa_mode 0 hang
sending 1
wait_until file_has efa/0/host_info.log unanswered
rmmod efa
assert_eq "$(received 0)" "unanswered first"
efa_mode 0 accept
efa_load patched send_userspace_version=1
assert_eq "$(efa-raw "$(node 0)" first)" "sent 0"
