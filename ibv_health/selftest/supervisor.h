/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Runs the traffic test in a child, so that a verb that blocks cannot hold us. */
#ifndef IBV_HEALTH_SELFTEST_SUPERVISOR_H
#define IBV_HEALTH_SELFTEST_SUPERVISOR_H

#include "model/selftest.h"

/*
 * Gives the test an outcome by the deadline, and shows progress meanwhile if
 * standard error is a terminal. Returns the signal that ended it, or 0.
 */
int selftest_supervise(struct selftest *test, uint64_t duration_ms,
		       uint64_t deadline);

#endif
