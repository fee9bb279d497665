/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Runs a traffic test step by step. Any verb may block: run it in a child. */
#ifndef IBV_HEALTH_SELFTEST_RUN_H
#define IBV_HEALTH_SELFTEST_RUN_H

#include "model/selftest.h"

struct selftest_plan {
	uint64_t duration_ms; /* of each measurement, if time allows */
	uint64_t deadline; /* as from deadline_after() */
	/* Called before each thing that may block, and at the end. */
	void (*publish)(const struct selftest *test);
};

/* test names its two ports, and gets everything else. */
void selftest_run(struct selftest *test, const struct selftest_plan *plan);

#endif
