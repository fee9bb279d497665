/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * How many times a link went down. There are three witnesses: the port's state,
 * the device's counter and the netdev's. Each may see a drop at another moment,
 * or miss it. So each has a sum of its own, and the highest sum is the answer.
 */
#ifndef IBV_HEALTH_MODEL_DROP_TALLY_H
#define IBV_HEALTH_MODEL_DROP_TALLY_H

#include "model/counter.h"

struct drop_tally {
	uint64_t by_state, by_device, by_netdev;
	uint64_t last_ms; /* for a tracker: when the answer last grew */
};

/* Adds what a counter rose by, if it is one that counts drops. */
void drop_tally_add(struct drop_tally *tally, const struct counter_info *info,
		    struct rise rise);
/* The answer of the two counters alone, and that of all three witnesses. */
uint64_t drop_tally_counted(const struct drop_tally *tally);
uint64_t drop_tally_total(const struct drop_tally *tally);

#endif
