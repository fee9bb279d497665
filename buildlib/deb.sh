#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# deb.sh [SOURCE...]: builds Debian packages into build/packages/.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=packages.sh
. "$TOP/buildlib/packages.sh"

usage() {
	cat <<-EOF
		Usage: ./build.sh deb [SOURCE...]

		Writes Debian packages to build/packages/. SOURCE is any of these; the
		default is all of them:
		  ibv-health           the tool, for the distribution's own libibverbs or ours
		  efa-hostinfo-attach  adds the version report to an out-of-tree efa driver
		  efa-hostinfo-dkms    builds the kernel's own efa driver with that report
		  rdma-core            upstream's packages but python3-pyverbs, with the patches

		DEBFULLNAME and DEBEMAIL name the maintainer.
	EOF
}

# Each lay_out_SOURCE fills the new directory $tree.

lay_out_ibv-health() {
	local tarball

	need_packages "${TOOL_PACKAGES[@]}" libibverbs-dev
	tarball=$("$TOP/packaging/dist.sh" "$work")
	mkdir "$tree"
	tar -xf "$tarball" -C "$tree" --strip-components=1 --no-same-owner
	add_our_packaging
}

lay_out_efa-hostinfo-attach() {
	need_packages pandoc
	install_attach "$tree/usr"
	add_our_packaging
}

lay_out_efa-hostinfo-dkms() {
	need_packages dh-dkms
	copy_report "$tree/driver"
	rm "$tree/driver/kernel/attach/efa-hostinfo-attach"
	cp "$TOP/kernel/attach/Kbuild" "$tree/driver"
	add_our_packaging
}

lay_out_rdma-core() {
	local since=" $BASE${TAG%.*}"

	need_packages "${CORE_PACKAGES[@]}" dh-python
	"$TOP/buildlib/prepare.sh" --copy "$tree"
	printf 'usr/include/infiniband/%s\n' efadv_host_info.h port_health.h \
		>>"$tree/debian/libibverbs-dev.install"
	append_after '^ IBVERBS_1\.0@' " (symver)IBVHEALTH_1.0$since" libibverbs1.symbols
	append_after '^ EFA_1\.0@' " (symver)EFAHOSTINFO_1.0$since" ibverbs-providers.symbols
	append_after '^Package: python3-pyverbs$' 'Build-Profiles: <!nopython>' control
	# This sorts after every Debian revision of the base.
	add_changelog "$BASE$TAG-1"
	cp "$TOP/packaging/rdma-hostinfo.pref" "$work"
	options=(--build-profiles=nopython --no-check-builddeps)
	export EXTRA_CMAKE_FLAGS="-DNO_PYVERBS=1 -DNO_IBV_HEALTH=1 ${EXTRA_CMAKE_FLAGS:-}"
}

# append_after REGEX LINE FILE
append_after() {
	grep -q "$1" "$tree/debian/$3" || die "upstream's debian/$3 has no line like '$1'."
	sed -i "/$1/a\\$2" "$tree/debian/$3"
}

add_our_packaging() {
	cp -r "$TOP/packaging/$source" "$tree/debian"
	cp "$TOP/packaging/copyright" "$tree/debian"
	sed -i "s|^Maintainer:.*|Maintainer: $maintainer|" "$tree/debian/control"
	add_changelog "$VERSION"
}

add_changelog() {
	local file=$tree/debian/changelog

	touch "$file"
	cat - "$file" >"$file.new" <<-EOF
		$source ($1) unstable; urgency=medium

		  * Build from the rdma-hostinfo patchset.

		 -- $maintainer  $(date -uR -d "@$epoch")

	EOF
	mv "$file.new" "$file"
}

build() (
	source=$1 work=$BUILD/deb/$1 tree=$BUILD/deb/$1/source options=()

	say "Packaging $source; the log is $work.log"
	rm -rf "$work"
	mkdir -p "$work"
	"lay_out_$source"
	cd "$tree"
	quietly "$work.log" dpkg-buildpackage --build=binary --no-sign --no-pre-clean "${options[@]}"

	# Only one version of each, so that *.deb can be installed.
	for deb in "$work"/*.deb; do
		name=${deb##*/}
		rm -f "$packages/${name%%_*}"_*.deb
	done
	find "$work" -maxdepth 1 \( -name '*.deb' -o -name '*.pref' \) -exec mv -t "$packages" {} +
	rm -rf "$work"
)

for source; do
	case $source in
	-h | --help)
		usage
		exit 0
		;;
	ibv-health | efa-hostinfo-attach | efa-hostinfo-dkms | rdma-core) ;;
	*) die "there is no source package '$source'." "See ./build.sh deb --help." ;;
	esac
done
[[ $# -gt 0 ]] || set -- ibv-health efa-hostinfo-attach efa-hostinfo-dkms rdma-core
command -v dpkg-query >/dev/null || die "Debian packages are built on Debian." \
	"Documentation/install.md has the ways for other distributions."
need_packages build-essential debhelper fakeroot
[[ $* != *rdma-core* ]] || choose_base

maintainer="${DEBFULLNAME:-rdma-hostinfo local build} <${DEBEMAIL:-nobody@build.invalid}>"
epoch=${SOURCE_DATE_EPOCH:-$(git -C "$TOP" log -1 --format=%ct 2>/dev/null || date +%s)}
packages=$TOP/build/packages
umask 022
mkdir -p "$packages" "$BUILD/deb"
exec 9>"$BUILD/deb/lock"
flock 9
for source; do
	build "$source"
done
say "The packages are in $packages"
