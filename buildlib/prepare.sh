#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# prepare.sh [--copy] DIR: makes DIR upstream's source with our hooks and folders.
#
# The folders are linked, or copied with --copy. Nothing is done if nothing has
# changed, and files whose content stays the same keep their times.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

place=(ln -s)
if [[ ${1:-} == --copy ]]; then
	place=(cp -a)
	shift
fi
dest=${1:?usage: prepare.sh [--copy] DIR}
folders=(ibv_health libibverbs/health providers/efa/host_info kernel-headers/efa_host_info)
mapfile -t patches < <(sed -e '/^#/d' -e '/^$/d' -e "s|^|$TOP/patches/rdma-core/|" \
	"$TOP/patches/rdma-core/series")

inputs() {
	echo "$TOP ${place[*]} $BASE"
	cat "$TOP"/buildlib/{upstream.lock,prepare.sh} "${patches[@]}"
	[[ -z ${RDMA_CORE_SOURCE:-} ]] ||
		find -H "$RDMA_CORE_SOURCE" -name .git -prune -o -type f -printf '%p %s %T@\n' 2>&1 || true
}

stamp=$(inputs | sha256sum)
[[ ${place[0]} == ln && -d $dest && $(cat "$dest.stamp" 2>/dev/null) == "$stamp" ]] && exit 0

new=$dest.new
rm -rf "$new" "$dest.stamp"
trap 'rm -rf "$new"' EXIT
"$TOP/buildlib/fetch.sh" "$new"
say "Patching rdma-core $BASE"
for patch in "${patches[@]}"; do
	apply_patch "$patch" "$new" 1 "rdma-core $BASE"
done
# Older releases cannot be a subdirectory of our own CMake project as they are.
if [[ ${place[0]} == ln ]] && grep -q CMAKE_SOURCE_DIR "$new/CMakeLists.txt"; then
	find "$new" \( -name CMakeLists.txt -o -name '*.cmake' \) \
		-exec sed -Ei 's/CMAKE_(SOURCE|BINARY)_DIR/PROJECT_\1_DIR/g' {} +
fi
for folder in "${folders[@]}"; do
	"${place[@]}" "$TOP/$folder" "$new/$folder"
done
rsync -rlpc --delete "$new/" "$dest/"
echo "$stamp" >"$dest.stamp"
