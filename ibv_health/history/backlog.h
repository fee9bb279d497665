/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The events that wait in memory while nothing can be written. */
#ifndef IBV_HEALTH_HISTORY_BACKLOG_H
#define IBV_HEALTH_HISTORY_BACKLOG_H

#include "history/format.h"

/* A zeroed one is empty. */
struct backlog {
	struct events events;
	size_t grave, others; /* among those */
	size_t left_out;
};

/* Whether the sample has what a full disk must not cost: a link's event, or a fault. */
bool sample_is_grave(const struct sample *sample);
/* Keeps a sample's events of that part, as far as there is room. */
void backlog_keep(struct backlog *backlog, enum history_part part,
		  const struct sample *sample);
/* Those that wait, and then the sample's, for the caller to free. */
struct events backlog_with(const struct backlog *backlog,
			   enum history_part part, const struct sample *sample);
void backlog_clear(struct backlog *backlog);

#endif
