/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Runs jobs that may get stuck in a driver, where no signal reaches them. They
 * run on threads of one child process that holds none of our descriptors, so
 * at the deadline the caller has what arrived, and can exit with its pipes shut.
 */
#ifndef IBV_HEALTH_COLLECT_ISOLATE_H
#define IBV_HEALTH_COLLECT_ISOLATE_H

#include <sys/types.h>

#include "collect/wire.h"

enum job_status {
	JOB_TIMED_OUT,
	JOB_FAILED, /* the child died, or could not start */
	JOB_DONE,
};

struct job;

struct jobs {
	size_t count;
	void *context;
	/* In the child, on any thread: writes a result to job_wire(job). */
	void (*run)(void *context, size_t index, struct job *job);
	/* In the caller: reads one message. A job's messages come in order. */
	void (*receive)(void *context, size_t index, struct wire *wire);
};

struct wire *job_wire(struct job *job);
/* Sends what is written so far, in case the rest of the job gets stuck. */
void job_send(struct job *job);

/* Fills in a status for each job. */
void isolate_run(const struct jobs *jobs, uint64_t timeout_ms,
		 enum job_status *statuses);

/*
 * For a child with a life of its own. Forks one that dies with the caller and
 * keeps only child_fd, whose number may change. Returns as fork() does.
 */
pid_t isolate_fork(int *child_fd);
/*
 * Kills it and closes fd, the caller's end of the channel. It waits a moment at
 * most: a child that is stuck is reaped by a later call, or by init.
 */
void isolate_end(pid_t child, int fd);

#endif
