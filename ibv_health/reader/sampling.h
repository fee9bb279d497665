/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What watch and record share: samples on a steady schedule, and signals. */
#ifndef IBV_HEALTH_READER_SAMPLING_H
#define IBV_HEALTH_READER_SAMPLING_H

#include "reader/reader.h"
#include "track/tracker.h"

struct sampling {
	/* From the options; 0 for the default. */
	uint64_t interval_ms, count;
	/* Called between the first reading and the tracker; or NULL. */
	void (*prepare)(struct tracker *tracker, const struct host *host);
	/* Further descriptors that end a wait; -1 for none. */
	int wake_fds[2];

	source_set wanted; /* at first, what a sample and the host's name need */
	struct reader reader;
	struct tracker tracker;
	uint64_t next_ms, intervals;
	int signal_fd;
	bool had_problem;
};

enum sampling_step {
	SAMPLING_END,
	SAMPLING_FIRST, /* the first reading, which ends no interval */
	SAMPLING_SAMPLE, /* in tracker.sample */
	SAMPLING_WOKEN, /* one of wake_fds can be read */
};

/* From here on SIGINT, SIGTERM, SIGHUP and SIGQUIT end the sampling in order. */
void sampling_start(struct sampling *sampling, struct reader_options options,
		    const struct lifetimes *lifetimes);
/* After the configuration has changed any of these. */
void sampling_reconfigure(struct sampling *sampling,
			  struct reader_options options,
			  const struct lifetimes *lifetimes);
enum sampling_step sampling_next(struct sampling *sampling);
void sampling_free(struct sampling *sampling);

#endif
