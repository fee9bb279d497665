/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Ports that can carry less than the same rail on the job's other nodes. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SLOW_PORTS_H
#define IBV_HEALTH_EXPLAIN_MERGE_SLOW_PORTS_H

#include "explain/merge/job_rails.h"

/* job_failed says that it timed out, which no slowness explains. */
void suspects_from_speeds(struct explanation *explanation,
			  const struct job_rails *rails, bool job_failed);

#endif
