/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges what a counter's total since boot says by itself. */
#ifndef IBV_HEALTH_RULES_TOTALS_H
#define IBV_HEALTH_RULES_TOTALS_H

#include "model/finding.h"
#include "model/host.h"

void judge_saturation(const struct device *device, const struct port *port,
		      struct report *report);
/* For a run with no earlier reading: says which totals are too large to ignore. */
void judge_totals(const struct device *device, const struct port *port,
		  struct report *report);

#endif
