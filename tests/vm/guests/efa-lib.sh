# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the guests that test version reporting share. N is a device's number.
# shellcheck source=../guest.sh
. "$TOP/tests/vm/guest.sh"

# shellcheck disable=SC2034
VERSION=$BASE+hostinfo.3

# info N FILE: one of the driver's files.
info() { echo "$(<"/sys/class/infiniband/efa_$1/host_info/$2")"; }

# row N NAME: the rest of that line of the table.
row() { awk -v name="$2" '$1 == name { print $2, $3, $4 }' "/sys/class/infiniband/efa_$1/host_info/versions"; }

# received N: "RESULT VERSION" for each message that carried a version.
received() { sed -n 's/ len=212 .* extra="\(.*\)"$/ \1/p' "$WORK/efa/$1/host_info.log"; }

sending() { echo "$1" >/sys/module/efa/parameters/send_userspace_version; }

# node N: the device's file under /dev.
node() {
	local found=("/sys/class/infiniband/efa_$1/device/infiniband_verbs/"uverbs*)

	echo "/dev/infiniband/${found[0]##*/}"
}
