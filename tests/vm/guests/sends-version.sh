# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The device receives the library's version through the module $1.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

efa_load "$1" send_userspace_version=1
assert_eq "$(as_user efa-report efa_0)" "sent 0 $VERSION"
assert_eq "$(received 0)" "accepted $VERSION"
assert_eq "$(row 0 "$VERSION")" "1 0 sent"
rmmod efa
