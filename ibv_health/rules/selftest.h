/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Findings from a traffic test. */
#ifndef IBV_HEALTH_RULES_SELFTEST_H
#define IBV_HEALTH_RULES_SELFTEST_H

#include "model/finding.h"
#include "model/selftest.h"

/* Each holds for every operation. 0 is no demand. */
struct selftest_gates {
	uint64_t min_mbps;
	uint64_t max_latency_ns; /* of the median */
};

void judge_selftest(const struct selftest *test,
		    const struct selftest_gates *gates, struct report *report);

#endif
