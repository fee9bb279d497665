# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# rxe0 stays, while another rxe device and the EFA device come and go.
. "$TOP/tests/vm/guest.sh"

ROUNDS=8 BURST=15
SLACK_KB=256 # malloc's arena grows in steps; the sanitizer finds smaller leaks
THREADS=3 # the command, and its reading process with one worker; further ones end with their round
export ASAN_OPTIONS=log_path=/run/sanitizer
# The stacks of threads that have ended would count as memory.
export GLIBC_TUNABLES=glibc.pthread.stack_cache_size=0
cd /run
expect_reads_in_removal 'briefer|renamed[0-9]+|rxe1'

checks() {
	local status

	while [[ ! -e stop ]]; do
		status=0
		ibv_health check --json --timeout 60 --state-file state >verdict 2>&1 || status=$?
		# A port may be caught on its way up or out, but rxe0 is never in doubt.
		if ((status > 3)) || ! grep -q '"name": "rxe0"' verdict ||
			grep -Eq '"device": "rxe0"|device_timeout|state_file_error|that reads it failed' verdict; then
			fail "check exited $status: $(cat verdict)"
		fi
		echo "$status" >>statuses
	done
}

# The kernel finishes a removal only when every user has let go.
promptly() { timeout 60 "$@" || fail "blocked or failed: $*"; }

seen() { wait_until file_has watch.out "\"code\": ?\"$1\"[^}]*\"$2\""; }

round() {
	promptly rdma link add "new$1" type rxe netdev v1
	seen device_added "new$1"
	promptly rdma dev set "new$1" name "renamed$1"
	seen device_renamed "renamed$1"
	promptly rdma link delete "renamed$1"
	seen device_removed "renamed$1"

	# These do not wait, so they fall in the middle of readings.
	for _ in $(seq $BURST); do
		promptly rdma link add brief type rxe netdev v1
		promptly rdma dev set brief name briefer
		promptly rdma link delete briefer
	done
	promptly tee /sys/bus/pci/drivers/efa/unbind <<<"$efa" >/dev/null
	promptly tee /sys/bus/pci/drivers/efa/bind <<<"$efa" >/dev/null
}

# usage PID: sets what it and its children hold. A zombie counts as a process.
usage() {
	local pid fds status

	processes=0 threads=0 descriptors=0 memory=0
	for pid in "$1" $(pgrep -P "$1"); do
		fds=("/proc/$pid"/fd/*)
		read -ra status < <(awk '/^RssAnon/ { kb = $2 } /^Threads/ { print $2, kb + 0 }' "/proc/$pid/status")
		processes=$((processes + 1)) descriptors=$((descriptors + ${#fds[@]}))
		threads=$((threads + status[0])) memory=$((memory + status[1]))
	done
	echo "$processes processes, $threads threads, $descriptors descriptors, $memory kB" >"$WORK/last-usage"
}

is_at_rest() {
	usage "$1"
	((threads <= THREADS))
}

# holds_no_more PID PROCESSES DESCRIPTORS MEMORY
holds_no_more() {
	is_at_rest "$1" && ((processes <= $2 && descriptors <= $3 && memory <= $4 + SLACK_KB))
}

dump() { for pid in ${pids[record]} $(pgrep -P ${pids[record]}); do echo "== $1 $pid $(ls /proc/$pid/task | wc -l)"; awk '/^[0-9a-f]+-/{n=$1" "$2" "$6} /^Anonymous:/{if($2>12)print n,$2}' /proc/$pid/smaps; done >>$WORK/dump; }
intervals() { wc -l <watch.out; }
has_passed() { (($(intervals) >= $1)); }
settle() { wait_until has_passed $(($(intervals) + 10)); }
none_left() { ! pgrep ibv_health >/dev/null; }

rxe_add 0
rxe_add 1
rdma link delete rxe1
efa_load patched
efa=$(basename "$(realpath /sys/class/infiniband/efa_0/device)")

declare -A pids before
options=(--interval 300ms --timeout 60)
: >watch.out
ibv_health watch --json "${options[@]}" >watch.out &
pids[watch]=$!
ibv_health record --dir history --textfile metrics.prom "${options[@]}" &
pids[record]=$!
ibv_health-san record --dir history-san --textfile metrics-san.prom "${options[@]}" &
pids[sanitized]=$!
wait_until test -s metrics-san.prom
settle
checks &
checker=$!

step "A round to warm up"
round 0
settle
for name in watch record; do
	wait_until is_at_rest "${pids[$name]}"
	before[$name]="$processes $descriptors $memory"
done

dump 0
for n in $(seq $ROUNDS); do
	step "Round $n"
	round "$n"; dump $n
done
touch stop; settle; dump end; cp -r history $WORK/; exit 1
wait "$checker"
step "check ran $(wc -l <statuses) times"
(($(wc -l <statuses) >= ROUNDS)) || fail "check hardly ran"

settle
for name in watch record; do
	# shellcheck disable=SC2086
	wait_until holds_no_more "${pids[$name]}" ${before[$name]}
	step "$name's processes, descriptors and kB: ${before[$name]} before, $processes $descriptors $memory after"
done

step "Each ends cleanly and leaves no process"
kill "${pids[@]}"
for name in "${!pids[@]}"; do
	wait "${pids[$name]}" || fail "$name exited $?: $(cat sanitizer.* 2>&1)"
done
assert_eq "$(find . -maxdepth 1 -name 'sanitizer.*' -exec cat {} +)" "" "the sanitizer's report"
wait_until none_left

step "rxe0 is in every interval, and the history has the changes"
ibv_health history --dir history --json >history.out
for file in watch.out history.out; do
	assert_eq "$(grep -Evc '"device": ?"rxe0"' $file || true)" 0 "intervals of $file without rxe0"
	# The recorder may catch check with the device open.
	assert_no_match "$(grep -o '"code":[^}]*' $file | grep -Ev '"device_(opened|closed)"')" \
		'"code": ?"device_timeout"|"device": ?"rxe0"'
	assert_match "$(<$file)" '"code": ?"device_removed"'
done

step "Nothing holds the drivers"
promptly rdma link delete rxe0
promptly rmmod rdma_rxe efa
