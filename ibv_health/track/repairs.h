/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Ends what a tracker remembers of the ports that someone has repaired. */
#ifndef IBV_HEALTH_TRACK_REPAIRS_H
#define IBV_HEALTH_TRACK_REPAIRS_H

#include "track/tracker.h"

/* Takes a copy. Returns false if the tracker has it, or a later one, already. */
bool repairs_add(struct tracker *tracker, const struct repair *repair);
/*
 * Before the first tracker_update(): where repaired has read a port later than
 * the tracker did, rises are counted from there. A repair itself raises counters.
 */
void repairs_take_readings(struct tracker *tracker,
			   const struct tracker *repaired);

#endif
