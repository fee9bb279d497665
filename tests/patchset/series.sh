# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Exports the series and applies them as a maintainer would.
# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
# shellcheck source=../../buildlib/kernel.sh
. "$TOP/buildlib/kernel.sh"

need_commands git dpkg-deb
[[ $(uname -m) == x86_64 ]] || skip "Debian's kernels are fetched for x86-64 only"

# These settings must not reach the series; the author must.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=$WORK/gitconfig GIT_CONFIG_NOSYSTEM=1
cat >"$GIT_CONFIG_GLOBAL" <<-CONFIG
	[user]
	name = export test
	email = test@example.invalid
	[format]
	signOff = true
	[diff]
	noprefix = true
CONFIG
# A name in the checkout's own configuration outranks that one.
# shellcheck disable=SC2034
AUTHOR="$(git -C "$TOP" config user.name) <$(git -C "$TOP" config user.email)>"

# repository DIR: makes that source a repository with a commit tagged "pristine".
repository() {
	git -C "$1" init -q -b main
	git -C "$1" add -Af
	git -C "$1" commit -qm pristine
	git -C "$1" tag pristine
}

# apply DIR SERIES_DIR...: leaves DIR pristine but for those series.
apply() {
	local series

	git -C "$1" reset -q --hard pristine
	for series in "${@:2}"; do
		git -C "$1" am -q "$series"/*.patch || fail "$series does not apply"
	done
}

# export_kernel KERNEL: exports to $WORK/KERNEL and applies to $WORK/linux-KERNEL.
export_kernel() {
	"$TOP/build.sh" export "$WORK/$1" "$1"
	need_kernel "$1"
	cp -r "$KERNEL_SOURCE" "$WORK/linux-$1"
	repository "$WORK/linux-$1"
	apply "$WORK/linux-$1" "$WORK/$1/kernel"
}
