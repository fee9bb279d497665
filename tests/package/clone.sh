# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# What the tests of installing share. They build in a clone and then delete it,
# so that nothing they go on to run can lean on a checkout.
# shellcheck source=../vm/host.sh
. "$(dirname "${BASH_SOURCE[0]}")/../vm/host.sh"
# shellcheck source=../../buildlib/packages.sh
. "$TOP/buildlib/packages.sh"

CLONE=$WORK/clone

# make_clone: HEAD, with the changes to tracked files that are not yet committed.
make_clone() {
	git -C "$TOP" rev-parse HEAD &>/dev/null || skip "this is not a git checkout"
	git -c advice.detachedHead=false clone -q "file://$TOP" "$CLONE"
	git -C "$TOP" diff --binary HEAD | git -C "$CLONE" apply --allow-empty
}

# expect TEXT REGEX: some line matches.
expect() {
	grep -Eq -- "$2" <<<"$1" || fail "no line matches '$2' in:"$'\n'"$1"
}

# check_tool_files PREFIX: everything that comes with the tool is there.
check_tool_files() {
	local command file

	for file in libexec/ibv_health/slurm-{health-check,prolog,epilog,common.sh,selftest,explain} \
		share/bash-completion/completions/ibv_health \
		share/ibv_health/{ibv_health.conf,nhc.conf,grafana/dashboard.json,schema/host.json} \
		share/ibv_health/{node-problem-detector.json,processes.conf} \
		share/ibv_health/prometheus/{alerts,recording}.yml lib/sysusers.d/ibv_health.conf; do
		[[ -s $1/$file ]] || fail "$1 lacks $file"
	done
	[[ $1/libexec/ibv_health/compat/ibstat -ef $1/bin/ibv_health ]] || fail "no ibstat link in $1"
	for command in "" $("$1/bin/ibv_health" --help | sed -n 's/^  \([a-z]\+\) .*/-\1/p'); do
		[[ $command == -ibstat ]] || compgen -G "$1/share/man/man8/ibv_health$command.8*" >/dev/null ||
			fail "$1 has no man page ibv_health$command(8)"
	done
}
