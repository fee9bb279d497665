# shellcheck shell=bash disable=SC2034
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Paths, messages and package installation, shared by every script.
set -euo pipefail

say() { echo "==> $*" >&2; }

# die LINE...: the first line says what is wrong, the others what to do.
die() {
	echo "build.sh: $1" >&2
	[[ $# -eq 1 ]] || printf '  %s\n' "${@:2}" >&2
	exit 1
}

TOP=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
CACHE=${RDMA_HOSTINFO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rdma-hostinfo}
PYTHON=/usr/bin/python3 # the one that sees the distribution's modules
PATH=$PATH:/usr/sbin:/sbin

# shellcheck source=base.sh
. "$TOP/buildlib/base.sh"

# missing_packages PACKAGE...: prints those that no installed package is or provides.
missing_packages() {
	local package installed

	installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
		sed -n 's/^installed / /p' | tr ',\n' '  ')
	for package; do
		[[ $installed == *" $package "* ]] || echo "$package"
	done
}

# need_packages PACKAGE...: installs what is missing, asking unless root or CI.
# Other distributions are left to their owners: the build names what it lacks.
need_packages() {
	local missing answer sudo=()

	command -v dpkg-query >/dev/null || return 0
	mapfile -t missing < <(missing_packages "$@")
	[[ ${#missing[@]} -gt 0 ]] || return 0

	[[ $EUID -eq 0 ]] || sudo=(sudo)
	if [[ $EUID -ne 0 && -z ${CI:-} ]]; then
		[[ -t 0 ]] && read -rp "Install ${missing[*]}? [y/N] " answer
		[[ ${answer:-} == [yY]* ]] || die "packages are missing." \
			"Run: sudo apt-get install --no-install-recommends ${missing[*]}"
	fi
	say "Installing ${missing[*]}"
	"${sudo[@]}" apt-get -qq update || true
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y \
		-o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0 \
		install --no-install-recommends "${missing[@]}" >/dev/null ||
		die "could not install: ${missing[*]}" "Install them by hand and run this again."
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
	mkdir -p "$(dirname "$1")"
	"${@:2}" >"$1" 2>&1 && return
	tail -n 60 "$1" >&2
	die "$2 failed; its whole output is in $1"
}

# apply_patch PATCH DIR STRIP WHAT: with no fuzz. WHAT names DIR in the error.
apply_patch() {
	local output

	output=$(patch -d "$2" "-p$3" -F0 --force --no-backup-if-mismatch -i "$1" 2>&1) ||
		die "${1#"$TOP"/} does not apply to $4:" "$output" \
			"Use an unmodified source, or refresh the patch as Documentation/patchset.md describes."
}
