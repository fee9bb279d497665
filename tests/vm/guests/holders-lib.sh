# shellcheck shell=bash source=../guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Programs that hold a device. The cgroups are real, but no scheduler made them.
. "$TOP/tests/vm/guest.sh"

declare -A pid
# shellcheck disable=SC2034
POD=0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0

# hold NAME COMMAND...: starts a holder and waits until it has the device open.
hold() {
	"${@:2}" >"/run/$1.out" &
	pid[$1]=$!
	wait_until test -s "/run/$1.out"
}

# release NAME...
release() {
	local name

	for name; do
		kill "${pid[$name]}"
		wait "${pid[$name]}" || true
	done
}

# in_cgroup PATH COMMAND...: replaces this shell, so it is for the background.
in_cgroup() {
	[[ -e /sys/fs/cgroup/cgroup.procs ]] || mount -t cgroup2 cgroup /sys/fs/cgroup
	mkdir -p "/sys/fs/cgroup/$1"
	echo $BASHPID >"/sys/fs/cgroup/$1/cgroup.procs"
	exec "${@:2}"
}

# in_job ID COMMAND... and in_pod COMMAND...
in_job() { in_cgroup "system.slice/slurmstepd.scope/job_$1/step_0/user/task_0" "${@:2}"; }
in_pod() { in_cgroup "kubepods.slice/kubepods-pod${POD//-/_}.slice/cri-containerd-1234.scope" "$@"; }

# stack: prints an LD_PRELOAD of copies of an empty library, named as real ones are.
stack() {
	local file files=(/run/opt/{libnccl.so.2.21.5,libfabric-1.22.0/lib/libfabric.so.1.25.0}
		/run/opt/{ucx/1.15.0/lib/libucp.so.0.0.0,libnccl-net.so})

	for file in "${files[@]}"; do
		[[ -e $file ]] || install -D /usr/lib/x86_64-linux-gnu/libdl.so.2 "$file"
	done
	echo "${files[*]}"
}
