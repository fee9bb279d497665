/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds what counters did against their limits. */
#ifndef IBV_HEALTH_RULES_COUNTER_LIMITS_H
#define IBV_HEALTH_RULES_COUNTER_LIMITS_H

#include "model/policy.h"
#include "model/sample.h"

/* Adds the sample's resets, and its rises that are over their limits. */
void judge_rises(const struct sample *sample, const struct policy *policy,
		 struct report *report);

#endif
