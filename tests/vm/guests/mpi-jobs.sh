# shellcheck shell=bash source=mpi-lib.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# mpi-jobs.sh PROGRAM PATTERN-FAULT-NODE...: runs a job for each, and plants that fault under
# it. Each leaves a folder of that name in $WORK/runs, with the histories and the job's log.
. "$TOP/tests/vm/guests/mpi-lib.sh"

mpi_cluster 4 "$1"
mkdir "$WORK/runs"
jobs_run=0
for run in "${@:2}"; do
	IFS=- read -r pattern fault node <<<"$run"
	step "$run"
	mpi_record "/run/$run"
	mpi_start $((++jobs_run)) "$pattern" "/run/$run/job.log"
	sleep 12
	mpi_plant "$fault" "${node#n}"
	mpi_end 40
	cp -r "/run/$run" "$WORK/runs"
done
