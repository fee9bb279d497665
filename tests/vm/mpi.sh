# shellcheck shell=bash source=host.sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The host's side of faults under a real MPI job.
. "$(dirname "${BASH_SOURCE[0]}")/host.sh"

# mpi_runs PATTERN-FAULT-NODE...: leaves a folder for each in $VM_WORK/runs.
mpi_runs() {
	need_commands mpicc mpirun nft
	mpicc -O2 -Wall -Wextra -Werror -o "$WORK/mpi-job" "$TOP/tests/workload/mpi_job.c"
	GUEST_TIMEOUT=$((300 + 200 * $#)) GUEST_MEMORY=2048 \
		vm_run 6.12 "$TOP/tests/vm/guests/mpi-jobs.sh" "$WORK/mpi-job" "$@"
}

# mpi_judge test|bench
mpi_judge() {
	OUT=$OUT PYTHONPATH=$TOP/tests:$TOP/tests/bench "$PYTHON" -B "$TOP/tests/mpi_runs.py" "$1" "$VM_WORK"/runs/*
}
