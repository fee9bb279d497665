# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The driver's guards: bad reports, too many, and each user's share. Needs four devices.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

# answer STATUS VERSION [OPTION...]: the open succeeds with that status.
answer() {
	assert_eq "$(as_user efa-raw "${@:3}" -- "$(node 1)" "$2")" "$1 0" "answer to ${*:2}"
}

lines() { grep -c -- "$1" || true; }

efa_load patched send_userspace_version=1
log_lines=$(dmesg | wc -l)

step "100 versions from root"
efa_forget 0
started=$SECONDS
answers=$(efa-raw "$(node 0)" v{1..100})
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

step "a user who floods a device while sending is off gets half of its sends"
efa_load patched
efa_forget 0
as_user efa-raw "$(node 0)" made-up{1..16} >/dev/null
setpriv --reuid=1000 efa-raw "$(node 0)" real >/dev/null
as_user efa-raw "$(node 0)" made-up{17..60} >/dev/null
assert_eq "$(row 0 real)" "" "the evicted row"
sending 1

step "so does one with many ids in user namespaces, and the next gets half of the rest"
# The namespace is nobody's, and root gives it a range, as newuidmap does.
setpriv --reuid=65534 --regid=65534 --clear-groups unshare --user sleep 600 &
owner=$!
wait_until file_has "/proc/$owner/comm" ^sleep
for map in uid_map gid_map; do echo "0 100000 100" >"/proc/$owner/$map"; done
for id in {1..12}; do
	nsenter --user --target "$owner" --setuid "$id" efa-raw "$(node 1)" "id$id"
done >/dev/null
kill "$owner"
as_user efa-raw "$(node 1)" own >/dev/null
setpriv --reuid=1000 efa-raw "$(node 1)" second{1..6} >/dev/null
assert_eq "$(info 1 versions | awk '$4 == "capped" { print $1 }' | xargs)" "$(echo id{9..12} own second{5,6})"

step "a version that is over one user's share goes on another's"
setpriv --reuid=1001 efa-raw "$(node 1)" own >/dev/null
assert_match "$(row 1 own)" '^2 0 (pending|sent)$'

wait_until file_has /sys/class/infiniband/efa_0/host_info/sent real
assert_eq "$(received 0 | xargs)" "$(echo "accepted "{made-up{1..8},real})"
assert_eq "$(info 0 state) $(row 0 made-up60)" "enabled 1 0 capped"
