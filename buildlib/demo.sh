#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Builds everything and shows it at work in a guest, with no RDMA hardware.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=../tests/vm/rig.sh
. "$TOP/tests/vm/rig.sh"

[[ $# -eq 0 ]] || die "demo takes no arguments." "See ./build.sh --help."
kernel=6.12

mapfile -t packages <"$TOP/tests/vm/packages"
[[ $(uname -m) != x86_64 ]] || need_packages "${packages[@]}"
obstacle=$(rig_obstacle)
[[ -z $obstacle ]] || die "this machine cannot run the demo: $obstacle." \
	"Use an x86-64 Debian 12 or 13 machine or container. ./build.sh alone needs no guest."

choose_base
dir=$BUILD/demo
say "Building the patched rdma-core $BASE (a few minutes the first time)"
"$TOP/buildlib/build.sh" >/dev/null || die "the build failed." "Run ./build.sh to see why."

[[ -t 1 ]] || NO_COLOR=1
colour=${NO_COLOR:-}
# shellcheck disable=SC2016 # the guest expands it
rig_prepare "$kernel" 1 "$dir" "NO_COLOR=${colour@Q} "'bash "$TOP/tests/vm/guests/demo.sh"'

say "Booting Linux $KERNEL_RELEASE in QEMU; nothing is loaded into this machine's kernel"
rig_boot "$kernel" 1 "$dir" | sed -Eu -e 's/\r$//' -e '/^\[.*\] (sysrq|reboot): Power /d' ||
	die "the demo did not finish." "The guest's files are in $dir."
