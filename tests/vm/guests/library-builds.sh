# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Opens the device with each build of the provider under the directory $1.
# shellcheck source=efa-lib.sh
. "$TOP/tests/vm/guests/efa-lib.sh"

variants=$1

# The libraries warn about the providers that were not built.
report_with() { LD_LIBRARY_PATH=$variants/$1/lib efa-report efa_0 2>/dev/null; }

step "stock driver"
efa_load stock
assert_eq "$(report_with write)" "none 0 -"
assert_eq "$(report_with ioctl)" "none 0 $VERSION"
assert_eq "$("$variants/static/efa-report" efa_0)" "none 0 $VERSION"

step "patched driver"
efa_load patched send_userspace_version=1
assert_eq "$(report_with write)" "none 0 -"
assert_eq "$(row 0 '(unreported)')" "1 0 -"
assert_eq "$("$variants/static/efa-report" efa_0)" "sent 0 $VERSION"
assert_eq "$(report_with ioctl)" "already-sent 0 $VERSION"
assert_eq "$(received 0)" "accepted $VERSION"
