/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What history makes of many samples: longer steps, and the onset of errors. */
#ifndef IBV_HEALTH_HISTORY_DIGEST_H
#define IBV_HEALTH_HISTORY_DIGEST_H

#include "model/sample.h"

/* Steps end at multiples of this since the epoch, in UTC. */
static inline uint64_t step_number(const struct sample *sample,
				   uint64_t step_ms)
{
	return (sample->time_ms + step_ms - 1) / step_ms;
}

/* Adds a sample to a sum, which starts zeroed. Unknown deltas add nothing. */
void sample_add(struct sample *sum, const struct sample *sample);

/*
 * Adds an event for each error counter that rises after a quiet minute. seen
 * starts empty, and remembers the last rises.
 */
void sample_mark_errors(struct sample *sample, struct rows *seen);

#endif
