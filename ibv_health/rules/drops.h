/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges the link drops that a tracker remembers. */
#ifndef IBV_HEALTH_RULES_DROPS_H
#define IBV_HEALTH_RULES_DROPS_H

#include "model/policy.h"
#include "model/sample.h"

void judge_drops(const struct port_sample *ps, const struct policy *policy,
		 uint64_t now_ms, struct report *report);

#endif
