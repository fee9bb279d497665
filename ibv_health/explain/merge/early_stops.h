/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The symptoms that only a comparison shows: a port or a record that stops early. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_EARLY_STOPS_H
#define IBV_HEALTH_EXPLAIN_MERGE_EARLY_STOPS_H

#include "explain/explanation.h"
#include "explain/merge/job_timeline.h"

/* Fills in a list for each summary. */
void early_stops_find(const struct explanation *explanation,
		      const struct job_timeline *job, struct symptoms *lists);

#endif
