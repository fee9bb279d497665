#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# export.sh DIR [KERNEL]: writes the overlay and its hooks as three git am series.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=kernel.sh
. "$TOP/buildlib/kernel.sh"
# shellcheck source=packages.sh
. "$TOP/buildlib/packages.sh"

# Each hook patch's series, then the folders that its commit adds.
declare -A COMMITS=(
	[0001-verbs-port-health.patch]="health libibverbs/health"
	[0002-ibv_health.patch]="health ibv_health"
	[0003-efa-host-info.patch]="efa providers/efa/host_info kernel-headers/efa_host_info"
)

[[ $# -ge 1 && $# -le 2 && $1 != -* && -n $1 ]] ||
	die "usage: ./build.sh export DIR [KERNEL]" \
		"KERNEL is one of ${ALL_KERNELS[*]}, by default the last. RDMA_CORE_BASE picks the base."
dest=$(realpath -m "$1") kernel=${2:-newest}
[[ ! -e $dest || (-d $dest && -z $(ls -A "$dest")) ]] ||
	die "$1 exists and is not an empty directory." "Name a new one, or remove it."
need_packages git patch rsync
choose_base
need_kernel "$kernel"

# The author is all that is taken from the user's configuration.
if ! ident=$(git -C "$TOP" var GIT_AUTHOR_IDENT 2>/dev/null); then
	ident="$(id -un) <$(id -un)@$(uname -n)>"
	say "git has no user.name and user.email, so the author is $ident"
fi
name=${ident%% <*} email=${ident#*<} email=${email%%>*}
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=$name \
	GIT_AUTHOR_EMAIL=$email GIT_COMMITTER_NAME=$name GIT_COMMITTER_EMAIL=$email

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# start DIR: enters that pristine source and commits it as "pristine".
start() {
	cd "$1"
	git init -q -b pristine
	git add -Af
	git commit -qm pristine
}

# commit PATCH: commits all that has changed, with that patch's message.
commit() {
	git add -Af
	sed -e '/^---/,$d' -e '1s/^Subject: //' "$1" | git commit -q -F -
}

# write_series NAME PREFIX: the cover is not *.patch, since git am stops at one.
write_series() {
	local out=$scratch/out/$1

	git config "branch.$1.description" "$(<"$TOP/patches/cover/$1.txt")"
	git format-patch -q --cover-letter --cover-from-description=subject --no-signature \
		--subject-prefix="$2" -o "$out" "pristine..$1"
	mv "$out"/0000-cover-letter.{patch,eml}
}

mapfile -t patches < <(sed -e '/^#/d' -e '/^$/d' "$TOP/patches/rdma-core/series")
"$TOP/buildlib/fetch.sh" "$scratch/rdma-core"
start "$scratch/rdma-core"
git branch health
git branch efa
for patch in "${patches[@]}"; do
	[[ -n ${COMMITS[${patch##*/}]:-} ]] ||
		die "$patch belongs to no series." "Add it to COMMITS in buildlib/export.sh."
	read -ra words <<<"${COMMITS[${patch##*/}]}"
	git checkout -q "${words[0]}"
	for folder in "${words[@]:1}"; do
		rsync -a --exclude=__pycache__ "$TOP/$folder/" "$folder"
	done
	apply_patch "$TOP/patches/rdma-core/$patch" . 1 "rdma-core $BASE"
	commit "$TOP/patches/rdma-core/$patch"
done
write_series health "PATCH rdma-core"
write_series efa "PATCH rdma-core"

cp -r "$KERNEL_SOURCE" "$scratch/linux"
start "$scratch/linux"
git checkout -qb kernel
patch=$TOP/patches/linux/efa-host-info.patch
if [[ $kernel == newest ]]; then
	apply_patch "$patch" . 1 "Linux $KERNEL_RELEASE"
	cp "$TOP"/kernel/efa/*.[ch] "$EFA_DIR"
	install -Dm644 -t include/uapi/rdma "$TOP"/kernel-headers/efa_host_info/rdma/*.h
else
	# That patch fits the newest kernel only; the others get the forced header.
	copy_report "$EFA_DIR"
	rm "$EFA_DIR/kernel/attach/efa-hostinfo-attach"
	# shellcheck disable=SC2016 # make's syntax
	echo 'include $(dir $(lastword $(MAKEFILE_LIST)))kernel/attach/attach.mk' >>"$EFA_DIR/Makefile"
fi
install -Dm644 -t Documentation/ABI/testing "$TOP"/kernel/efa/sysfs-*
commit "$patch"
write_series kernel PATCH

mkdir -p "$dest"
mv "$scratch"/out/* "$dest"
say "Wrote health/ and efa/ for rdma-core $BASE, and kernel/ for Linux $KERNEL_RELEASE, in $dest"
say "Apply one with: git am $dest/NAME/*.patch"
