/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Follows what holds on a host for a while, and tells of its changes. */
#ifndef IBV_HEALTH_RECORDER_FACT_CHANGES_H
#define IBV_HEALTH_RECORDER_FACT_CHANGES_H

#include "model/finding.h"
#include "model/host.h"
#include "model/sample.h"

/* After tracker_update(): brings the sample's up to date, and adds events. */
void track_facts(struct sample *sample, const struct host *host,
		 const struct report *verdict);

#endif
