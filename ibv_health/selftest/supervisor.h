/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Runs the traffic test in a child, so that a verb that blocks cannot hold us. */
#ifndef IBV_HEALTH_SELFTEST_SUPERVISOR_H
#define IBV_HEALTH_SELFTEST_SUPERVISOR_H

#include "selftest/peer.h"

struct supervision {
	struct selftest *test;
	uint64_t duration_ms; /* of each measurement, if time allows */
	uint64_t deadline;
	struct waiter *waiter;
	/* Between hosts only. Its result is still running unless it has come. */
	struct peer *peer;
	struct selftest peers_result;
};

/* Gives the test an outcome by the deadline. */
void selftest_supervise(struct supervision *job);

#endif
