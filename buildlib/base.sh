# shellcheck shell=bash disable=SC2034
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The base: which release of rdma-core is patched, and where it is built.

OLDEST_BASE=39
# The releases that can be downloaded
mapfile -t BASES < <(awk '!/^#/ { print $1 }' "$TOP/buildlib/upstream.lock")

# pin_of BASE: its line of the lock file.
pin_of() { awk -v base="$1" '$1 "" == base' "$TOP/buildlib/upstream.lock"; }

use_base() {
	BASE=$1
	BUILD=$TOP/build/$BASE # CMake's directory for this base
	TREE=$BUILD/tree       # upstream's source, patched, with our folders linked in
	OUT=$BUILD/out         # bin/, lib/, include/ and etc/
}

# release_in SOURCE: the release that a tarball or directory holds, or nothing.
release_in() {
	if [[ -d $1 ]]; then
		cat "$1/CMakeLists.txt"
	else
		tar -xOf "$1" --wildcards --no-wildcards-match-slash '*/CMakeLists.txt'
	fi 2>/dev/null | sed -En 's/^set\(PACKAGE_VERSION "([0-9]+\.[0-9A-Za-z.]{1,16})"\).*/\1/p' || true
}

use_given_source() {
	local given=RDMA_CORE_SOURCE=$RDMA_CORE_SOURCE release
	local advice="Name the tarball or directory of rdma-core $OLDEST_BASE or later, or unset it to download."

	[[ -e $RDMA_CORE_SOURCE ]] || die "$given does not exist." "$advice"
	RDMA_CORE_SOURCE=$(realpath "$RDMA_CORE_SOURCE")
	release=$(release_in "$RDMA_CORE_SOURCE")
	[[ -n $release ]] || die "$given is not the source of rdma-core." "$advice"
	((10#${release%%.*} >= OLDEST_BASE)) || die "$given is rdma-core $release, which is too old." "$advice"
	[[ ${RDMA_CORE_BASE:-$release} == "$release" ]] ||
		die "$given is rdma-core $release, but RDMA_CORE_BASE is $RDMA_CORE_BASE." "Unset one of them."
	use_base "$release"
}

# can_download BASE: says why not.
can_download() {
	local reason

	reason=$("$TOP/buildlib/download.sh" "$1") && return
	say "Cannot get rdma-core $1: $reason"
	return 1
}

# Unless the user has named a base, takes the first that can be had, for this
# script and those that it runs.
choose_base() {
	local base

	[[ -z ${RDMA_CORE_BASE:-}${RDMA_CORE_SOURCE:-} ]] || return 0
	for base in "${BASES[@]}"; do
		can_download "$base" || continue
		[[ $base == "${BASES[0]}" ]] || say "Going on with rdma-core $base"
		use_base "$base"
		export RDMA_CORE_BASE=$base
		return
	done
	die "none of the pinned releases of rdma-core can be downloaded." \
		"Set RDMA_CORE_SOURCE to the tarball or directory of rdma-core $OLDEST_BASE or later."
}

if [[ -n ${RDMA_CORE_SOURCE:-} ]]; then
	use_given_source
else
	use_base "${RDMA_CORE_BASE:-${BASES[0]}}"
	[[ -n $(pin_of "$BASE") ]] || die "RDMA_CORE_BASE=$BASE is not a release that can be downloaded." \
		"Choose one of ${BASES[*]}, or set RDMA_CORE_SOURCE to its tarball or directory."
fi
