/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What became of the job, and what to do next. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_FATE_H
#define IBV_HEALTH_EXPLAIN_MERGE_FATE_H

#include "explain/explanation.h"
#include "explain/merge/job_timeline.h"

/* Whether the job's processes left that host as its traffic stopped, and before that time. */
bool fate_left_before(const struct node_summary *host, uint64_t time_ms);
/* The host that the job left before any other port timed out; or NULL. */
const struct node_summary *
fate_find_leaver(const struct explanation *explanation, uint64_t timeouts_ms);
/* After the suspects are ranked. The leaver may be NULL. */
void fate_decide(struct explanation *explanation,
		 const struct job_timeline *job,
		 const struct node_summary *leaver, bool timed_out);

#endif
