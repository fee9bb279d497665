/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Moves messages between two connected ends, times them and checks every byte.
 * Each call that returns false has stopped the test with the reason.
 */
#ifndef IBV_HEALTH_SELFTEST_TRAFFIC_H
#define IBV_HEALTH_SELFTEST_TRAFFIC_H

#include "selftest/channel.h"
#include "selftest/endpoint.h"

struct rc_test {
	const struct channel *channel;
	struct endpoint ends[2];
	unsigned int near; /* the end that posts the work */
	uint64_t messages; /* so far, so that no two have the same content */
};

bool traffic_once(struct rc_test *traffic, enum selftest_op op, uint32_t size);
/* Each runs for about so long, and sets the near end's figures. */
bool traffic_latency(struct rc_test *traffic, enum selftest_op op, uint64_t ms);
bool traffic_bandwidth(struct rc_test *traffic, enum selftest_op op,
		       uint64_t ms);

/* Sorts one or more samples, and takes the percentiles by nearest rank. */
void traffic_percentiles(uint64_t *samples_ns, size_t count,
			 struct selftest_figures *figures);

#endif
