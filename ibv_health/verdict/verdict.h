/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The one way from a tracker's reading to a verdict, which every judge takes. */
#ifndef IBV_HEALTH_VERDICT_VERDICT_H
#define IBV_HEALTH_VERDICT_VERDICT_H

#include <sys/stat.h>

#include "config/run_config.h"
#include "track/tracker.h"

/* What a verdict needs, short of opening a device. */
source_set verdict_sources(const struct run_config *config);

/* After each tracker_update(): remembers the rises that are over their limits. */
void verdict_note_rises(const struct policy *policy, struct tracker *tracker,
			const struct host *host);
/* After that: adds the faults that stand to the report, and finishes it. */
void verdict_judge(const struct policy *policy, struct tracker *tracker,
		   const struct host *host, struct report *report);
/*
 * For a judge that keeps running: both of those, with the repairs of
 * memory_follow_repairs() between them. It replaces the report.
 */
void verdict_renew(const struct policy *policy, struct tracker *tracker,
		   const struct host *host, struct stat *repairs,
		   bool knows_earlier, struct report *report);

#endif
