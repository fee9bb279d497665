#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Slurm's Prolog: refuses the job on a node that the health check would drain,
# and otherwise saves the counters for the epilog.
# shellcheck source=slurm-common.sh
. "$(dirname "$(readlink -f "$0")")/slurm-common.sh"

# Any failure of a prolog drains the node, so only a verdict may cause one: the
# settings are read in a subshell, where a typing error in them ends no more than that.
refused=100
(
	set_up_job
	rm -f "$job_file"
	if must_drain; then
		log "$node: job $SLURM_JOB_ID is refused: $verdict"
		# First, as we would never lift the "Prolog error" that Slurm gives otherwise.
		(drain)
		exit "$refused"
	fi
	check_job --brief >/dev/null 2>&1
)
[ $? -ne "$refused" ] || exit 1
run_site_scripts /etc/rdma/slurm-prolog.d "Prolog error"
