/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lets a run without a memory of its own go on from those of other judges. */
#ifndef IBV_HEALTH_TRACK_ADOPT_H
#define IBV_HEALTH_TRACK_ADOPT_H

#include "track/tracker.h"

/*
 * Before the first tracker_update(): moves what other remembers into tracker.
 * Both are of this boot.
 */
void tracker_adopt(struct tracker *tracker, struct tracker *other,
		   uint64_t now_ms);

#endif
