/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What watch and record share: samples on a steady schedule, and signals. */
#ifndef IBV_HEALTH_CMD_SAMPLING_H
#define IBV_HEALTH_CMD_SAMPLING_H

#include "cmd/cli.h"
#include "reader/reader.h"
#include "render/samples.h"
#include "track/tracker.h"

#define SAMPLING_OPTIONS(sampling)                                           \
	{ "interval", "DUR", "the time between samples (1s)",                \
	  SETTING_DURATION, &(sampling)->interval_ms },                      \
	{                                                                    \
		"count", "N", "stop after so many intervals", SETTING_COUNT, \
			&(sampling)->count                                   \
	}

struct sampling {
	/* From the options; 0 for the default. */
	uint64_t interval_ms, count;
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
void sampling_start(struct sampling *sampling, const struct cli *cli);
/* After cli_match() has changed the policy and the selection. */
void sampling_reconfigure(struct sampling *sampling, const struct cli *cli);
enum sampling_step sampling_next(struct sampling *sampling);
void sampling_free(struct sampling *sampling);

enum samples_form sampling_form(const struct cli *cli);

#endif
