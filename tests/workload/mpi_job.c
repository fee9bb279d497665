// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * mpi-job allreduce|ring|pipeline|checkpoint: ranks that move in lock step until one
 * fails. A pipeline's stages send ever less, and a checkpoint is a pause of all.
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <mpi.h>

enum {
	COUNT = 16384,
	CHECKPOINT_STEPS = 60,
	CHECKPOINT_SECONDS = 6,
};

static float in[COUNT], out[COUNT];
static int rank, size;

static void pass_on(int count)
{
	MPI_Sendrecv(out, count, MPI_FLOAT, (rank + 1) % size, 0, in, COUNT,
		     MPI_FLOAT, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
		     MPI_STATUS_IGNORE);
}

static void step(const char *pattern, long number)
{
	if (!strcmp(pattern, "ring"))
		pass_on(COUNT);
	else if (!strcmp(pattern, "pipeline"))
		pass_on(COUNT >> 2 * rank ?: 1);
	else
		MPI_Allreduce(out, in, COUNT, MPI_FLOAT, MPI_SUM,
			      MPI_COMM_WORLD);
	if (!strcmp(pattern, "checkpoint") && number &&
	    number % CHECKPOINT_STEPS == 0)
		sleep(CHECKPOINT_SECONDS);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: mpi-job allreduce|ring|pipeline|checkpoint");
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	setlinebuf(stdout);
	printf("rank %d pid %d\n", rank, getpid());
	for (long number = 0;; number++) {
		step(argv[1], number);
		if (!rank && number % 20 == 0)
			printf("step %ld\n", number);
	}
}
