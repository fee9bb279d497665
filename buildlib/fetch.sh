#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# fetch.sh DIR: puts the verified, pristine source of the base into the new DIR.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=debian.sh
. "$TOP/buildlib/debian.sh"

dest=${1:?usage: fetch.sh DIR}
name=rdma-core_$BASE.orig.tar.gz
read -r _ suite sha256 < <(awk -v base="$BASE" '$1 == base' "$TOP/buildlib/upstream.lock")

no_source() {
	die "cannot get $name: $1" \
		"Either set RDMA_CORE_SOURCE to that tarball or to a directory of rdma-core $BASE," \
		"or choose another base with RDMA_CORE_BASE (one of: ${BASES[*]})."
}

# The Debian revision changes under us; only the upstream version is pinned.
download() {
	local version

	say "Downloading $name from Debian $suite"
	debian_mirror >/dev/null || no_source "this machine has no Debian mirror."
	version=$(debian_apt deb-src "$suite" apt-cache showsrc --only-source rdma-core |
		awk -v want="$BASE-" '$1 == "Version:" && index($2, want) == 1 { v = $2 } END { print v }') ||
		no_source "the index of Debian $suite could not be read."
	[[ -n $version ]] || no_source "the mirror no longer has rdma-core $BASE in $suite."

	scratch=$(mktemp -d "$CACHE/download.XXXXXX")
	trap 'rm -rf "$scratch"' EXIT
	(cd "$scratch" && debian_apt deb-src "$suite" apt-get -qq source --tar-only \
		--only-source "rdma-core=$version" >/dev/null) || no_source "the download failed."
	mv "$scratch/$name" "$CACHE/$name"
}

# unpack TARBALL ADVICE
unpack() {
	local found

	found=$(sha256sum <"$1" | cut -d' ' -f1)
	[[ $found == "$sha256" ]] || die "$1 has the wrong hash for rdma-core $BASE." \
		"expected SHA-256 $sha256" "found    SHA-256 $found" "$2"
	mkdir -p "$dest"
	tar -xf "$1" -C "$dest" --strip-components=1 --no-same-owner
}

source=${RDMA_CORE_SOURCE:-}
if [[ -z $source ]]; then
	[[ -f $CACHE/$name ]] || download
	unpack "$CACHE/$name" "Delete that file to download it again."
elif [[ -f $source ]]; then
	unpack "$source" "Use Debian's $name, or unpack yours and name the directory instead."
elif [[ -d $source ]]; then
	grep -qsF "set(PACKAGE_VERSION \"$BASE\")" "$source/CMakeLists.txt" ||
		die "RDMA_CORE_SOURCE=$source is not the source of rdma-core $BASE." \
			"Name a directory of that release, or set RDMA_CORE_BASE (one of: ${BASES[*]})."
	say "Using $source; a directory has no hash to verify"
	mkdir -p "$dest"
	tar -c -C "$source" --exclude=./.git --exclude=./build . | tar -x -C "$dest" --no-same-owner
else
	die "RDMA_CORE_SOURCE=$source does not exist." \
		"Name $name or a directory of rdma-core $BASE, or unset it to download."
fi
