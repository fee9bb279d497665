# shellcheck shell=bash disable=SC2034
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the scripts that install and package share: the version, Debian's names
# for what the libraries and the tool need to build, and how files are laid out.

# The provider defines the tag, and ibv_health/CMakeLists.txt reads it there too.
TAG=$(grep -oE -m1 '\+hostinfo\.[0-9]+' "$TOP/providers/efa/host_info/CMakeLists.txt")
# The tool and the driver are the same whatever the base.
VERSION=${BASES[0]}$TAG

CORE_PACKAGES=(build-essential cmake ninja-build pkg-config patch rsync python3 pandoc
	python3-docutils debian-archive-keyring libnl-3-dev libnl-route-3-dev libudev-dev
	libsystemd-dev)
TOOL_PACKAGES=(build-essential cmake ninja-build pkg-config pandoc libnl-3-dev libjson-c-dev
	libzstd-dev)

# write_tarball DIR DESTINATION: packs DIR under its own name, and prints the path.
write_tarball() {
	local tarball

	tarball=$(realpath "$2")/${1##*/}.tar.gz
	tar -czf "$tarball" -C "${1%/*}" --sort=name --owner=0 --group=0 --mode=u+w,go=rX \
		--exclude=__pycache__ "${1##*/}"
	echo "$tarball"
}

# copy_report DIR: the driver's half of the version report, as attach.mk finds it.
copy_report() {
	mkdir -p "$1"
	cp -r "$TOP"/kernel{,-headers} "$1"
	rm "$1"/kernel/{attach/{*.md,Kbuild},efa/sysfs-*}
}

# install_attach PREFIX: efa-hostinfo-attach, with the files that it attaches.
install_attach() {
	mkdir -p "$1"/{bin,share/man/man8}
	copy_report "$1/share/efa-hostinfo"
	ln -sf ../share/efa-hostinfo/kernel/attach/efa-hostinfo-attach "$1/bin"
	pandoc -s -t man "$TOP/kernel/attach/efa-hostinfo-attach.8.md" -o "$1/share/man/man8/efa-hostinfo-attach.8"
}
