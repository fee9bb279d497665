#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# download.sh BASE: puts that pinned release's tarball in the cache and prints its
# path, or fails and prints the reason.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=debian.sh
. "$TOP/buildlib/debian.sh"

base=${1:?usage: download.sh BASE}
name=rdma-core_$base.orig.tar.gz
read -r _ suite _ < <(pin_of "$base")

give_up() {
	echo "$1"
	exit 1
}

if [[ ! -f $CACHE/$name ]]; then
	debian_mirror >/dev/null || give_up "this machine has no Debian mirror"
	# The Debian revision changes under us; only the upstream version is pinned.
	version=$(debian_apt deb-src "$suite" apt-cache showsrc --only-source rdma-core |
		awk -v want="$base-" '$1 == "Version:" && index($2, want) == 1 { v = $2 } END { print v }') ||
		give_up "the index of Debian $suite could not be read"
	[[ -n $version ]] || give_up "the mirror no longer has it in Debian $suite"

	say "Downloading $name from Debian $suite"
	scratch=$(mktemp -d "$CACHE/download.XXXXXX")
	trap 'rm -rf "$scratch"' EXIT
	(cd "$scratch" && debian_apt deb-src "$suite" apt-get -qq source --tar-only \
		--only-source "rdma-core=$version" >/dev/null) || give_up "the download failed"
	mv "$scratch/$name" "$CACHE/$name"
fi
echo "$CACHE/$name"
