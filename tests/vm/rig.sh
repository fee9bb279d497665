# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds what a guest needs and runs a script in it, for the tests and the demo.
# shellcheck source=../../buildlib/kernel.sh
. "$TOP/buildlib/kernel.sh"

EFA_SIM=$TOP/build/efa-sim

# rig_obstacle: prints why this machine cannot run the guest, if so.
rig_obstacle() {
	local command

	if [[ $(uname -m) != x86_64 ]]; then
		echo "the guest runs this machine's programs, which must be x86-64"
		return
	fi
	for command in qemu-system-x86_64 /bin/busybox cpio modprobe dpkg-deb; do
		if ! command -v "$command" >/dev/null; then
			echo "$command is not installed"
			return
		fi
	done
	if ldd /bin/busybox &>/dev/null; then
		echo "/bin/busybox is not static; install busybox-static"
	fi
}

rig_build_sim() (
	need_kernel 6.12
	mkdir -p "$TOP/build"
	exec 9>"$EFA_SIM.lock"
	flock 9
	[[ ! -x $EFA_SIM || -n $(find "$TOP/tests/vm/efa_sim" -newer "$EFA_SIM") ]] || exit 0
	"${CC:-cc}" -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra -Werror -fno-strict-aliasing \
		-I "$TOP/tests/vm/efa_sim" -isystem "$KERNEL_SOURCE/$EFA_DIR" \
		-o "$EFA_SIM.new" "$TOP"/tests/vm/efa_sim/*.c
	mv "$EFA_SIM.new" "$EFA_SIM"
)

# rig_prepare KERNEL EFA_COUNT DIR COMMAND: makes the new DIR a guest whose job
# is that line of bash.
rig_prepare() {
	local name KERNEL=$1 WORK=$3

	need_kernel "$KERNEL"
	if [[ $2 -gt 0 ]]; then
		rig_build_sim
		"$TOP/buildlib/driver.sh" --stock "$KERNEL" >/dev/null
		"$TOP/buildlib/driver.sh" "$KERNEL" >/dev/null
	fi
	rm -rf "$WORK"
	mkdir -p "$WORK"
	for name in TOP BASE BUILD OUT KERNEL WORK; do
		echo "export $name=${!name@Q}"
	done >"$WORK/job"
	echo "$4" >>"$WORK/job"
}

# rig_boot KERNEL EFA_COUNT DIR [QEMU_ARGUMENT...]: the guest's console is standard output.
rig_boot() {
	local sim=()

	[[ $2 -eq 0 ]] || sim=("$EFA_SIM" "$3/efa" "$2")
	"${sim[@]}" "$TOP/tests/vm/boot" "$1" "$3" "${@:4}"
}

# rig_links SIDE COUNT DIR: prints QEMU's arguments, one a line, for netdevs that
# sockets in DIR join to those of the other guest. Side 1 must be there first.
# QEMU's process id is in DIR/SIDE.pid while it runs.
rig_links() {
	local n server=off

	[[ $1 -ne 1 ]] || server=on
	printf '%s\n' -pidfile "$3/$1.pid"
	for ((n = 0; n < $2; n++)); do
		printf '%s\n' -netdev "stream,id=link$n,server=$server,addr.type=unix,addr.path=$3/$n" \
			-device "virtio-net-pci,netdev=link$n,romfile=,mac=52:54:00:00:0$n:0$1"
	done
}
