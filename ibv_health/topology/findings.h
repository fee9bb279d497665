/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Names the switch port in the findings about a port. */
#ifndef IBV_HEALTH_TOPOLOGY_FINDINGS_H
#define IBV_HEALTH_TOPOLOGY_FINDINGS_H

#include "model/finding.h"
#include "model/host.h"
#include "topology/topology.h"

/* Whether a topology has anything to add to it. */
bool report_wants_topology(const struct report *report);
void report_add_far_ends(struct report *report, const struct host *host,
			 const struct topology *topology);

#endif
