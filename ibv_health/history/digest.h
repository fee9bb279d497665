/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Adds samples up into longer steps. */
#ifndef IBV_HEALTH_HISTORY_DIGEST_H
#define IBV_HEALTH_HISTORY_DIGEST_H

#include "model/sample.h"

/* Steps end at multiples of this since the epoch, in UTC. */
static inline uint64_t step_number(const struct sample *sample,
				   uint64_t step_ms)
{
	return (sample->time_ms + step_ms - 1) / step_ms;
}

/* Adds a sample to a sum, which starts zeroed. Of a delta, what is known counts. */
void sample_add(struct sample *sum, const struct sample *sample);

#endif
