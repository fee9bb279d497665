#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Slurm's Epilog: logs what this node's ports carried and lost during the job.
# shellcheck source=slurm-common.sh
. "$(dirname "$(readlink -f "$0")")/slurm-common.sh"

# Any failure of an epilog drains the node, so the subshell's status is dropped.
(
	set_up_job
	[ -s "$job_file" ] || give_up "$node: job $SLURM_JOB_ID: no counters were saved at its start"
	# Indented lines are advice.
	check_job --traffic 2>&1 | grep -av '^ ' | while IFS= read -r line; do
		log "$node: job $SLURM_JOB_ID: $line"
	done
	rm -f "$job_file"
)
run_site_scripts /etc/rdma/slurm-epilog.d "Epilog error"
