/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Holds what counters did against their limits. */
#ifndef IBV_HEALTH_RULES_COUNTER_LIMITS_H
#define IBV_HEALTH_RULES_COUNTER_LIMITS_H

#include "model/host.h"
#include "model/policy.h"
#include "model/sample.h"

/*
 * Adds the sample's resets, and its rises that are over their limits. Each
 * replaces what an earlier sample said of that counter.
 */
void judge_rises(const struct sample *sample,
		 const struct counter_limits *limits, struct report *rises);
/* Takes out those that were last seen at or before that time. */
void rises_forget(struct report *rises, uint64_t boot_ms);
/* Copies those of one port, or of the device's own counters, into the report. */
void rises_report(const struct report *rises, const char *device,
		  struct number port, struct report *report);

void judge_saturation(const struct device *device, const struct port *port,
		      struct report *report);
void judge_drops(const struct row *row, const struct flap_limits *limits,
		 uint64_t now_ms, struct report *report);

#endif
