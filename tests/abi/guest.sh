# shellcheck shell=bash source=../vm/guest.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Runs old_program.c where efadv_query_host_info() has something to say.
. "$TOP/tests/vm/guest.sh"

export LD_LIBRARY_PATH=$OUT/lib

step "The patched driver sends the version"
efa_load patched send_userspace_version=1
old-program "$BASE+hostinfo."

step "The program notices a driver that does not"
efa_load stock
assert_status 134 old-program "$BASE+hostinfo."
assert_match "$output" EFADV_HOST_INFO_SENT
