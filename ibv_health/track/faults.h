/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The one memory of faults, which decides when each of them ends. */
#ifndef IBV_HEALTH_TRACK_FAULTS_H
#define IBV_HEALTH_TRACK_FAULTS_H

#include "track/tracker.h"

/*
 * After tracker_update(): takes over the rises that this round has found, and
 * ends those that have been quiet for long enough.
 */
void faults_add_rises(struct tracker *tracker, const struct host *host,
		      struct report *rises);
/*
 * After the rules: remembers the report's findings and dates them, ends the
 * faults that this round shows gone, and adds those that it could not look at.
 */
void faults_settle(struct tracker *tracker, const struct host *host,
		   struct report *report);

#endif
