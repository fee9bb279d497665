# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# kubernetes-guest.sh DIR JOB_ROOT: the DaemonSet's pod and a job's, on rxe. DIR has the image and the bundles.
. "$TOP/tests/vm/guest.sh"

POD=0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0
on_nodes=$TOP/packaging/kubernetes/on-nodes

echo n1 >/proc/sys/kernel/hostname
rxe_add 0
rxe_add 1
mount -t cgroup2 cgroup /sys/fs/cgroup
mkdir -p /run/node/{image,job-root,job,history,state,config,token} /run/bin
mkdir -m 777 /run/node/{run,plugin}
tar -x --xattrs --xattrs-include='*' -f "$1/image.tar" -C /run/node/image
tar -c -C "$2" --exclude=./usr/share --exclude=gconv . | tar -x -C /run/node/job-root
cp "$1/hold-device" /run/node/job
printf '[check]\nexpect_ports = 2\n' >/run/node/config/nodes.conf

# inside CONTAINER COMMAND...: with the container's own user and limits, as a kubelet does it.
export bundles=$1/bundles
install /dev/stdin /run/bin/inside <<'INSIDE'
#!/bin/bash
jq '.process | .args = $ARGS.positional' "$bundles/$1/config.json" --args -- "${@:2}" >/run/process-$$.json
exec crun exec --process /run/process-$$.json "$1"
INSIDE

# n2's pod does not run, and n3 has none.
install /dev/stdin /run/bin/kubectl <<'KUBECTL'
#!/bin/bash
case "$*" in
"get nodes "*) printf '%s\n' n1 n2 n3 ;;
*" get pods "*) printf '%s\n' "ibv-health-a   n1" "ibv-health-b   n2" ;;
*" exec ibv-health-a -c record -- "*) exec inside record "${@:8}" ;;
*) echo 'error: unable to upgrade connection: container not found ("record")' >&2 && exit 1 ;;
esac
KUBECTL
PATH=/run/bin:$PATH

start() { crun run --bundle "$bundles/$1" "$1" >"/run/$1.out" 2>&1 & }
read -ra check < <(jq -r '.rules[0] | [.path] + .args | join(" ")' \
	/run/node/image/usr/local/share/ibv_health/node-problem-detector.json)

step "the pod starts, and only the recorder has a capability"
crun run --bundle "$bundles/prepare" prepare
start record
start detector
wait_until file_has /run/node/state/ibv_health.prom '^ibv_health_'
assert_match "$(cat "/proc/$(crun state record | jq .pid)/status")" '^CapEff:.0*80000$'
assert_match "$(inside record cat /proc/self/status)" '^CapEff:.0*$'
assert_status 0 inside detector "${check[@]}"
assert_match "$output" '^OK: 2 good ports'

step "a job in another pod, with its own rdma-core"
start holder
wait_until file_has /run/holder.out ready
has_holder() { grep -qs '^#holds.*holder' /run/node/history/holders/*; }
wait_until has_holder
assert_status 0 inside record ibv_health versions --job $POD
echo "$output"
assert_match "$output" '33\.2'

step "a cable is pulled"
rxe_set 0 no-carrier
assert_status 1 inside detector "${check[@]}"
assert_match "$output" '^CRITICAL: '
wait_until file_has /run/node/state/ibv_health.prom port_down
assert_status 0 bash -c "$on_nodes explain --json --since -10m | ibv_health explain --from -"
echo "$output"
assert_match "$output" '^Suspect: n1 rxe0/1, link'
assert_match "$output" "hold-device.* pod $POD, libibverbs 33"
assert_status 2 bash -c "$on_nodes review --json | ibv_health review --from -"
echo "$output"
assert_match "$output" '^CRITICAL: 3 nodes: 1 unfit, 2 without an answer'

step "it is repaired"
rxe_set 0 up
inside record ibv_health repaired
assert_status 0 inside detector "${check[@]}"
assert_match "$output" '^OK: '

step "the history outlives the pod"
for name in holder detector; do crun kill $name KILL; done
crun kill record TERM
wait
crun run --bundle "$bundles/prepare" prepare
assert_match "$(ibv_health history --dir /run/node/history --events)" 'rxe0/1.*Down'
assert_eq "$(cat /run/record.out)" ""
