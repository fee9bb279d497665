#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# fetch.sh DIR: puts the pristine source of the base into the new DIR.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

dest=${1:?usage: fetch.sh DIR}
source=${RDMA_CORE_SOURCE:-}

if [[ -z $source ]]; then
	source=$("$TOP/buildlib/download.sh" "$BASE") || die "cannot get rdma-core $BASE: $source." \
		"Either set RDMA_CORE_SOURCE to the tarball or directory of a release," \
		"or choose another base with RDMA_CORE_BASE (one of: ${BASES[*]})."
	read -r _ _ expected < <(pin_of "$BASE")
	found=$(sha256sum <"$source" | cut -d' ' -f1)
	[[ $found == "$expected" ]] || die "$source has the wrong hash for rdma-core $BASE." \
		"expected SHA-256 $expected" "found    SHA-256 $found" "Delete that file to download it again."
fi

mkdir -p "$dest"
if [[ -d $source ]]; then
	tar -c -C "$source" --exclude=./.git --exclude=./.pc --exclude=./build . |
		tar -x -C "$dest" --no-same-owner
else
	tar -xf "$source" -C "$dest" --strip-components=1 --no-same-owner
fi
