# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The module $1 was built from efa-1.1 in the directory $2, with nothing attached.
. "$TOP/tests/vm/guest.sh"

efa_load "$1"
mount --bind "$2" /usr/src
for command in versions doctor; do
	assert_match "$({ ibv_health $command --timeout 60 || true; } | tr -s '\n ' ' ')" 'efa-hostinfo-attach /usr/src/efa-1\.1'
done
