/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds what counters did against their limits. */
#ifndef IBV_HEALTH_RULES_COUNTER_LIMITS_H
#define IBV_HEALTH_RULES_COUNTER_LIMITS_H

#include "model/host.h"
#include "model/memory.h"
#include "model/policy.h"

/* What a port, or with none a device, did between two readings. */
struct interval {
	const struct device *device;
	const struct port *port;
	uint64_t elapsed_ms;
	struct number packets; /* both ways; unknown where they are not counted */
};

/* Whether the rise is over its limit; if so, adds the finding. */
bool judge_rise(const struct interval *interval, const struct counter *counter,
		struct delta delta, const struct counter_limits *limits,
		struct report *report);
void judge_saturation(const struct device *device, const struct port *port,
		      struct report *report);
/* remembered may be NULL. */
void judge_drops(const struct device *device, const struct port *port,
		 const struct remembered *remembered,
		 const struct flap_limits *limits, uint64_t now_ms,
		 struct report *report);

/* For each device, the name that memory knows it by. It outlives a rename. */
void device_keys(const struct host *host, struct strings *keys);

#endif
