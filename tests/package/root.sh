# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# A throw-away Debian root in $ROOT, where no service starts.

ROOT=$WORK/root
SUITE=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# root_create PACKAGE...
root_create() {
	local sources=("deb $(debian_mirror) $SUITE main") security

	! security=$(debian_mirror "$SUITE-security") || sources+=("deb $security $SUITE-security main")
	apt-config dump | grep -E '^Acquire::(https?::|Check-|Retries)' >"$WORK/apt.conf" || true
	quietly "$WORK/mmdebstrap.log" mmdebstrap --mode=root --variant=apt ${1:+--include="$*"} \
		--aptopt="$WORK/apt.conf" --aptopt='APT::Install-Recommends "false"' \
		--dpkgopt=force-unsafe-io --skip=cleanup/apt/lists \
		"$SUITE" "$ROOT" "${sources[@]}"
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$ROOT/usr/sbin/policy-rc.d"
}

# root_trap_modules: attempts to load a module are only noted, in /module-commands.
root_trap_modules() {
	local tool

	for tool in insmod modprobe rmmod; do
		printf '#!/bin/sh\necho %s "$@" >>/module-commands\n' "$tool" |
			install /dev/stdin "$ROOT/usr/sbin/$tool"
	done
}

# in_root COMMAND...: whatever it leaves running ends with it.
in_root() {
	# Only in the root of its mount namespace may a process make a user namespace.
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount --pid --fork --kill-child sh -ec '
		mount --bind "$0" "$0"
		cd "$0"
		mount -t proc proc proc
		mount --rbind /dev dev
		mount --rbind /sys sys
		mount --move . /
		exec chroot . env -i PATH=/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive "$@"' "$ROOT" "$@"
}

root_apt() { quietly "$WORK/apt.log" in_root apt-get -y "$@"; }

# root_version PACKAGE
# shellcheck disable=SC2016
root_version() { in_root dpkg-query -W -f '${Version}' "$1"; }

# root_add_repository DIR: offers its packages to apt.
root_add_repository() {
	cp -r "$1" "$ROOT/srv/packages"
	(cd "$ROOT/srv/packages" && dpkg-scanpackages . >Packages 2>/dev/null)
	echo 'deb [trusted=yes] file:/srv/packages ./' >"$ROOT/etc/apt/sources.list.d/local.list"
	root_apt update
}

# root_add_kernel KERNEL: its headers and RDMA modules, from the cache.
root_add_kernel() {
	need_kernel "$1"
	tar -c -C "$KERNEL_ROOT" --exclude=usr/share --exclude='*/modules/*/kernel' --exclude='vmlinuz*' . |
		tar -x -C "$ROOT" --keep-directory-symlink
	(cd "$KERNEL_ROOT" && cp -r --parents "lib/modules/$KERNEL_RELEASE/kernel/drivers/infiniband/core" \
		"$ROOT/usr")
}
