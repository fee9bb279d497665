#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# dist.sh [DIR]: writes the patched rdma-core as a tarball, and beside it the copy
# of upstream's Red Hat spec file that is inside. Prints the tarball's path.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=packages.sh
. "$TOP/buildlib/packages.sh"

[[ $# -le 1 && ${1-/} == [!-]* ]] || die "usage: ./build.sh dist [DIR]" "The default is build/dist."
dest=$(realpath -m "${1:-$TOP/build/dist}")
mkdir -p "$dest" || die "cannot make the directory $dest."
need_packages "${CORE_PACKAGES[@]}"
command -v pandoc >/dev/null || die "dist needs pandoc, to make the man pages that it includes."
choose_base

# The tool's own spec, less what builds it, as a subpackage.
tool_subpackage() {
	echo '%package -n ibv-health'
	sed -E -e '/^(#|%bcond|Name:|Version:|Release:|Source0:|%doc |%if %\{with man\}|%endif)/d' \
		-e '/^BuildRequires: (pandoc|pkgconfig\(libibverbs\))/d' -e '/^%prep$/,/^%pre$/{/^%pre$/!d}' \
		-e 's/^%(description|pre|post|preun|postun|files)$/& -n ibv-health/' "$TOP/packaging/ibv-health.spec"
	echo
}

# As in upstream's releases, for the distributions that have no pandoc.
# shellcheck disable=SC2016 # for the inner shell
add_man_pages() {
	mkdir -p "$tree/buildlib/pandoc-prebuilt"
	find "$tree" -name '*.[0-9].md' -print0 | xargs -0 -n1 -P "$(nproc)" sh -c '
		page=$(mktemp) && trap "rm $page" EXIT &&
		"$0" "$1/pandoc-prebuilt.py" --build "$1" --pandoc pandoc "$2" "$page"' "$PYTHON" "$tree/buildlib"
}

name=rdma-core-$BASE$TAG
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/$name
spec=$tree/redhat/rdma-core.spec
"$TOP/buildlib/prepare.sh" --copy "$tree"
grep -qsx %prep "$spec" || die "this source of rdma-core $BASE has no redhat/rdma-core.spec that we can add to."

say "Writing $name"
add_man_pages
tool_subpackage >"$scratch/subpackage"
# This version sorts after every build of the base by a distribution.
sed -i -e "s/^Version:.*/Version: $BASE$TAG/" -e 's/^Source:.*/Source: rdma-core-%{version}.tar.gz/' \
	-e "$(($(grep -nx %prep "$spec" | cut -d: -f1) - 1))r $scratch/subpackage" "$spec"
write_tarball "$tree" "$dest"
cp "$spec" "$dest"
