#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# dist.sh DIR: writes the source of the tool alone, with its RPM spec, as
# DIR/ibv-health-VERSION.tar.gz and prints that path. "rpmbuild -tb" builds it.
# shellcheck source=../buildlib/common.sh
. "$(dirname "$0")/../buildlib/common.sh"
# shellcheck source=../buildlib/packages.sh
. "$TOP/buildlib/packages.sh"

[[ $# -eq 1 && $1 == [!-]* ]] || die "usage: packaging/dist.sh DIR"
mkdir -p "$1"
name=ibv-health-$VERSION
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/$name"
(cd "$TOP" && cp -r --parents -t "$scratch/$name" COPYING.md CHANGELOG.md Documentation \
	ibv_health libibverbs/health buildlib/upstream.lock providers/efa/host_info/CMakeLists.txt)
sed "s/^Version:.*/Version: $VERSION/" "$TOP/packaging/ibv-health.spec" \
	>"$scratch/$name/ibv-health.spec"
write_tarball "$scratch/$name" "$1"
