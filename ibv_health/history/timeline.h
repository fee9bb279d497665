/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The samples of several histories as one stream, in steps and with their surges. */
#ifndef IBV_HEALTH_HISTORY_TIMELINE_H
#define IBV_HEALTH_HISTORY_TIMELINE_H

#include "history/reader.h"

struct timeline_source;

/* Set the first four members as they apply, and zero the rest. */
struct timeline {
	uint64_t step_ms;
	bool surges; /* each gets an event, for which the history is read twice */
	bool last_gap; /* a gap at the window's end is a last sample, with no port samples */
	bool for_plot; /* it is a second reading, and a gap ends a step */

	VEC(struct timeline_source) sources;
	struct timeline_source *current;
	uint64_t samples;
	bool failed;
};

void timeline_open(struct timeline *timeline, const struct strings *dirs,
		   const struct window *window);
/* The earliest of the histories' next samples, until the next call; or NULL. */
const struct sample *timeline_next(struct timeline *timeline);
void timeline_close(struct timeline *timeline);

#endif
