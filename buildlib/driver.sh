#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds efa.ko with the version report attached. It never installs or loads anything.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=kernel.sh
. "$TOP/buildlib/kernel.sh"
# shellcheck source=packages.sh
. "$TOP/buildlib/packages.sh"

OLDEST=${ALL_KERNELS[0]}

usage() {
	cat <<-EOF
		Usage: ./build.sh driver [--stock] [--source DIR] [KERNEL]

		Builds build/driver/NAME/efa.ko and prints its path. KERNEL is:
		  (none)        the running kernel, from its headers and Debian's source package
		  $(IFS='|' && echo "${ALL_KERNELS[*]}")
		                that kernel of Debian's, downloaded
		  TREE          the source tree of Linux $OLDEST or later: for that tree if it is
		                built, or else for the running kernel

		  --stock       leave the version report out, in build/driver/NAME-stock/
		  --source DIR  build nothing; write the driver's source to the new DIR, ready
		                for: make -C HEADERS M=DIR modules

		KDIR names the running kernel's headers, if not /lib/modules/RELEASE/build.
	EOF
}

# check_series SERIES WHAT
check_series() {
	printf '%s\n' "$OLDEST" "$1" | sort -CV ||
		die "$2 is Linux $1, and the version report needs $OLDEST or later." \
			"To build for one of Debian's kernels, name it: ./build.sh driver ${KERNELS[-1]}"
}

use_running_headers() {
	name=$(uname -r)
	headers=$(realpath -m "${KDIR:-/lib/modules/$name/build}")
	[[ -n $source_dir || -f $headers/Makefile ]] ||
		die "the running kernel's headers are not in $headers." \
			"Install them (on Debian: linux-headers-$name), or set KDIR to where they are."
}

# Each of the three sets source, headers and name.
select_debian() {
	need_kernel "$1"
	name=$1 source=$KERNEL_SOURCE headers=$KERNEL_HEADERS
}

select_tree() {
	source=$(realpath "$1")
	[[ -f $source/Makefile && -f $source/$EFA_DIR/efa_main.c ]] ||
		die "$1 is not a kernel source tree: it has no Makefile or no $EFA_DIR."
	series=$(awk '$1 == "VERSION" { v = $3 } $1 == "PATCHLEVEL" { print v "." $3; exit }' \
		"$source/Makefile")
	check_series "$series" "$1"
	if [[ -f $source/Module.symvers && -f $source/include/config/kernel.release ]]; then
		name=$(<"$source/include/config/kernel.release") headers=$source
		return
	fi
	[[ -n $source_dir || $(uname -r) == "$series".* ]] ||
		die "$1 is Linux $series and is not built, and the running kernel is $(uname -r)." \
			"Build that tree first, or name the source of the running kernel."
	use_running_headers
}

select_running() {
	local tarball

	series=$(series_of "$(uname -r)")
	check_series "$series" "the running kernel"
	use_running_headers
	tarball=/usr/src/linux-source-$series.tar.xz
	if [[ -f $tarball ]]; then
		source=$scratch/source
		say "Unpacking $tarball"
		kernel_unpack_source "$tarball" "$source"
	elif [[ $(uname -v) == *Debian* && $(uname -m) == x86_64 && -n ${KERNEL_SUITES[$series]:-} ]]; then
		need_kernel "$series"
		source=$KERNEL_SOURCE
		[[ $KERNEL_RELEASE == "$name" ]] ||
			say "Using the source of $KERNEL_RELEASE; name a tree to match $name exactly"
	else
		die "the running kernel's source cannot be downloaded, and there is no $tarball." \
			"Install linux-source-$series, or name the kernel's source: ./build.sh driver TREE"
	fi
}

# lay_out DIR
lay_out() {
	mkdir -p "$1"
	find "$source/$EFA_DIR" -maxdepth 1 \( -name '*.[ch]' -o -name Makefile \) \
		! -name '*.mod.c' -exec cp -t "$1" {} +
	[[ ! -e $1/efa_host_info.h ]] || die "the driver in $source has the version report already." \
		"Build that tree with its own make, or name an unpatched one."
	if [[ -n $stock ]]; then
		grep -v attach.mk "$TOP/kernel/attach/Kbuild" >"$1/Kbuild"
	else
		cp "$TOP/kernel/attach/Kbuild" "$1"
		copy_report "$1"
	fi
}

build() {
	local out=$TOP/build/driver/$name$stock stamp

	mkdir -p "$out"
	exec 9>"$out.lock"
	flock 9
	lay_out "$scratch/driver"
	stamp=$(cd "$scratch/driver" && find . -type f | sort | xargs cat "$headers/.config" | sha256sum)
	if [[ ! -f $out/efa.ko || $(cat "$out.stamp" 2>/dev/null) != "$headers $stamp" ]]; then
		say "Building efa.ko for $name$stock"
		rm -f "$out.stamp" "$out/efa.ko"
		rsync -rc --del --exclude='/*.o' --exclude='/.*' "$scratch/driver/" "$out/"
		quietly "$out.log" kernel_make "$headers" "$out"
		echo "$headers $stamp" >"$out.stamp"
	fi
	echo "$out/efa.ko"
}

stock='' source_dir='' kernel=''
while [[ $# -gt 0 ]]; do
	case $1 in
	--stock) stock=-stock ;;
	--source)
		source_dir=${2:-}
		[[ -n $source_dir ]] || die "--source needs a directory."
		[[ ! -e $source_dir || -z $(ls -A "$source_dir") ]] ||
			die "$source_dir exists and is not empty." "Name a new directory."
		shift
		;;
	-h | --help)
		usage
		exit 0
		;;
	-*) die "unknown option '$1'." "See ./build.sh driver --help." ;;
	*)
		[[ -z $kernel ]] || die "driver takes one kernel." "See ./build.sh driver --help."
		kernel=$1
		;;
	esac
	shift
done

need_packages build-essential libelf1 rsync xz-utils
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [[ -z $kernel ]]; then
	select_running
elif [[ -n ${KERNEL_SUITES[$kernel]:-} ]]; then
	select_debian "$kernel"
elif [[ -d $kernel ]]; then
	select_tree "$kernel"
else
	die "'$kernel' is neither one of Debian's kernels nor a directory." \
		"Name one of ${ALL_KERNELS[*]}, or a kernel source tree."
fi

if [[ -n $source_dir ]]; then
	lay_out "$source_dir"
else
	build
fi
