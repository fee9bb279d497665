/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads a history's links by day: from their files, or else from the segments. */
#ifndef IBV_HEALTH_HISTORY_LINK_READER_H
#define IBV_HEALTH_HISTORY_LINK_READER_H

#include "history/link_days.h"

struct link_reader {
	const char *path;
	/* In days since the epoch. Of those before the first, only the files are read. */
	uint64_t past_day, first_day, last_day;
	link_day_fn *take;
	void *context;
};

/* Adds a line to limits for what it could not read. Having no history is no limit. */
void link_reader_run(const struct link_reader *reader, struct strings *limits);

#endif
