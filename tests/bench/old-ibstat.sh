# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Unpacks Debian 12's ibstat 44, the fastest stock one, into $OLD_IBSTAT.
# shellcheck source=../../buildlib/debian.sh
. "$TOP/buildlib/debian.sh"

OLD_IBSTAT=$BUILD/ibstat-44
if [[ ! -d $OLD_IBSTAT ]]; then
	(
		rm -rf "$OLD_IBSTAT.new"
		mkdir -p "$OLD_IBSTAT.new/lib"
		cd "$OLD_IBSTAT.new" || exit
		debian_apt deb bookworm apt-get -qq download infiniband-diags libibumad3 libibmad5 libibnetdisc5
		for package in *.deb; do
			dpkg-deb -x "$package" .
		done
		cp -a usr/lib/*/*.so.* lib/
	)
	mv "$OLD_IBSTAT.new" "$OLD_IBSTAT"
fi
