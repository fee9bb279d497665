# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The programs that benchmarks compare with, and the ways to run and report them.
# shellcheck source=../../buildlib/debian.sh
. "$TOP/buildlib/debian.sh"

# Unpacks Debian 12's ibstat 44, the fastest stock one, into $OLD_IBSTAT.
unpack_old_ibstat() {
	OLD_IBSTAT=$BUILD/ibstat-44
	[[ ! -d $OLD_IBSTAT ]] || return 0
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
}

# exporter SUITE: prints the path of that suite's node_exporter. It is only
# unpacked, since installing it would start its server.
exporter() {
	local dir=$CACHE/unpacked/node-exporter-$1

	if [[ ! -d $dir ]]; then
		rm -rf "$dir.new"
		mkdir -p "$dir.new"
		(cd "$dir.new" && debian_apt deb "$1" apt-get -qq download prometheus-node-exporter >&2 &&
			dpkg-deb -x ./*.deb .) || die "cannot download node_exporter from Debian $1."
		mv "$dir.new" "$dir"
	fi
	echo "$dir/usr/bin/prometheus-node-exporter"
}

# on_fixtures SCRIPT ARGUMENT...: runs it where it can mount a fixture on /sys.
# It sees only its own processes, or the recorder would search this machine's.
on_fixtures() {
	local namespace=(unshare --mount --pid --kill-child --mount-proc)

	[[ $EUID -eq 0 ]] || namespace+=(--map-root-user)
	OUT=$OUT PYTHONPATH=$TOP/tests "${namespace[@]}" "$PYTHON" -B "$TOP/tests/bench/$1" "${@:2}"
}

# report ARGUMENT...: see report.py.
report() { OUT=$OUT PYTHONPATH=$TOP/tests "$PYTHON" -B "$TOP/tests/bench/report.py" "$@"; }
