# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Downloads from any Debian suite through the machine's own mirror, with a
# private sources list and state, so that /etc/apt and /var stay as they are.

# debian_mirror [SUITE]: prints the URI of the machine's archive for that suite.
# shellcheck disable=SC2016 # $(FIELD) is apt's syntax
debian_mirror() {
	local uri label=Debian

	[[ ${1:-} != *-security ]] || label=Debian-Security
	command -v apt-get >/dev/null || return 1
	uri=$(apt-get indextargets --format '$(REPO_URI)' "Label: $label" | sed -n 1p)
	# Before the first "apt-get update" there are no labels to go by.
	[[ -n $uri ]] || uri=$(apt-get indextargets --no-release-info \
		--format '$(REPO_URI)' 'Component: main' | grep "/${label,,}/$" | sed -n 1p)
	[[ -n $uri ]] && echo "$uri"
}

# debian_apt deb|deb-src SUITE apt-get|apt-cache ARGUMENT...
# The suite's index is refreshed when it is more than an hour old. DEBIAN_ARCH names
# another architecture than this machine's.
debian_apt() {
	local state=$CACHE/apt/$1-$2${DEBIAN_ARCH:+-$DEBIAN_ARCH} mirror
	local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
		-o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache"
		-o Dir::State::Status=/dev/null -o "APT::Sandbox::User=$(id -un)"
		-o Acquire::Languages=none -o Acquire::Retries=3)

	[[ -z ${DEBIAN_ARCH:-} ]] || options+=(-o "APT::Architecture=$DEBIAN_ARCH" -o "APT::Architectures=$DEBIAN_ARCH")
	mirror=$(debian_mirror "$2") || return 1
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

# debian_closure SUITE STATUS PACKAGE...: prints them, and the dependencies that
# the dpkg status file STATUS lacks.
debian_closure() {
	{
		printf '%s\n' "${@:3}"
		debian_apt deb "$1" apt-get -o "Dir::State::Status=$2" --simulate install \
			--no-install-recommends "${@:3}" | awk '$1 == "Inst" { print $2 }'
	} | sort -u
}

# debian_unpack SUITE DIR PACKAGE...: puts their files in DIR, and runs none of them.
# DIR/packages lists each with its version and its source package.
debian_unpack() {
	local deb

	mkdir -p "$2/debs"
	(cd "$2/debs" && debian_apt deb "$1" apt-get -qq download "${@:3}" >&2) || return 1
	for deb in "$2"/debs/*.deb; do
		dpkg-deb -x "$deb" "$2" || return 1
		# shellcheck disable=SC2016 # dpkg's syntax
		dpkg-deb -W --showformat '${Package} ${Version} ${source:Package}\n' "$deb" >>"$2/packages"
	done
	rm -r "$2/debs"
}

# debian_root SUITE PACKAGE... DIR: unpacks them with all that they need, so that DIR can be
# a compiler's sysroot or a program's root.
debian_root() {
	local dir=${!#} packages link

	say "Downloading ${*:2:$#-2} from Debian $1${DEBIAN_ARCH:+ for $DEBIAN_ARCH} (once)"
	mapfile -t packages < <(debian_closure "$1" /dev/null "${@:2:$#-2}")
	debian_unpack "$1" "$dir" "${packages[@]}" ||
		die "cannot download ${*:2:$#-2} from Debian $1." "Check that this machine's Debian mirror carries that suite."
	for link in lib lib64 bin; do
		[[ -e $dir/$link || ! -d $dir/usr/$link ]] || ln -s "usr/$link" "$dir/$link"
	done
	find "$dir" -type l -lname '/*' | while read -r link; do
		ln -sfn "$(realpath -ms --relative-to="${link%/*}" "$dir$(readlink "$link")")" "$link"
	done
}

# cached DIR COMMAND...: unless DIR exists, makes it whole or not at all, by
# running COMMAND with an empty directory as its last argument.
cached() {
	[[ ! -d $1 ]] || return 0
	mkdir -p "$(dirname "$1")"
	(
		flock 9
		[[ ! -d $1 ]] || exit 0
		rm -rf "$1.new"
		mkdir "$1.new"
		"${@:2}" "$1.new"
		chmod -R a+rX "$1.new"
		mv "$1.new" "$1"
	) 9>"$1.lock"
}
