# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# A throw-away Debian root in $ROOT, where no service starts and no module loads.

ROOT=$WORK/root
SUITE=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# root_create PACKAGE...
root_create() {
	local tool

	apt-config dump | grep -E '^Acquire::(https?::|Check-|Retries)' >"$WORK/apt.conf" || true
	quietly "$WORK/mmdebstrap.log" mmdebstrap --mode=root --variant=apt --include="$*" \
		--aptopt="$WORK/apt.conf" --aptopt='APT::Install-Recommends "false"' \
		--dpkgopt=force-unsafe-io --skip=cleanup/apt/lists \
		"$SUITE" "$ROOT" "deb $(debian_mirror) $SUITE main"
	printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$ROOT/usr/sbin/policy-rc.d"
	for tool in insmod modprobe rmmod; do
		printf '#!/bin/sh\necho %s "$@" >>/module-commands\n' "$tool" |
			install /dev/stdin "$ROOT/usr/sbin/$tool"
	done
}

# in_root COMMAND...: whatever it leaves running ends with it.
in_root() {
	unshare --mount --pid --fork --root="$ROOT" --mount-proc \
		env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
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
