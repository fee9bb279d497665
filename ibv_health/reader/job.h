/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The sources that one thread reads in turn: all those of a device and its ports,
 * or any other one alone.
 */
#ifndef IBV_HEALTH_READER_JOB_H
#define IBV_HEALTH_READER_JOB_H

#include "reader/pool.h"
#include "reader/transfer.h"

/* What stays the same for the life of a reading process. */
struct reader_options {
	const struct selection *selection;
	uint64_t timeout_ms;
	bool repeats; /* there will be further rounds */
	bool spares; /* a quiet device is asked only what is vital, but every ten seconds */
	bool ibstat_types_only; /* other devices are left out, unread */
};

struct job;

struct jobs {
	struct job **at;
	size_t len, cap;
};

/* name is that of its device, if it has one. id is for the answer. */
struct job *job_new(const struct reader_options *options, enum source_id source,
		    const char *name, uint64_t id);
void job_rename(struct job *job, const char *name);
/* Adds it to the round, if a source is due and the last reading has ended. */
void job_start(struct job *job, const struct request *request);
/* Appends its answer, if it has or owes one, and those of the jobs it began. */
void job_answer(struct job *job, struct wire *reply);
/* False if it is still being read, and cannot be freed yet. */
bool job_free(struct job *job);

#endif
