# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Downloads from any Debian suite through the machine's own mirror, with a
# private sources list and state, so that /etc/apt and /var stay as they are.

# debian_mirror: prints the URI of the machine's Debian archive.
# shellcheck disable=SC2016 # $(FIELD) is apt's syntax
debian_mirror() {
	local uri

	command -v apt-get >/dev/null || return 1
	uri=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	# Before the first "apt-get update" there are no labels to go by.
	[[ -n $uri ]] || uri=$(apt-get indextargets --no-release-info \
		--format '$(REPO_URI)' 'Component: main' | grep '/debian/$' | sed -n 1p)
	[[ -n $uri ]] && echo "$uri"
}

# debian_apt deb|deb-src SUITE apt-get|apt-cache ARGUMENT...
# The suite's index is refreshed when it is more than an hour old.
debian_apt() {
	local state=$CACHE/apt/$1-$2 mirror
	local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
		-o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache"
		-o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)"
		-o Acquire::Languages=none -o Acquire::Retries=3)

	mirror=$(debian_mirror) || return 1
	mkdir -p "$state"/{lists/partial,cache}
	(
		flock 9
		[[ -z $(find "$state" -maxdepth 1 -name updated -mmin -60) ]] || exit 0
		echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" \
			>"$state/sources.list"
		apt-get "${options[@]}" -qq --error-on=any update >&2 && touch "$state/updated"
	) 9>"$state/lock" || return 1
	"$3" "${options[@]}" "${@:4}"
}
