/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Ports that lose far more of their packets than the same rail on the job's other nodes. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_LOSSY_PORTS_H
#define IBV_HEALTH_EXPLAIN_MERGE_LOSSY_PORTS_H

#include "explain/merge/job_rails.h"

void suspects_from_loss(struct explanation *explanation,
			const struct job_timeline *job,
			const struct job_rails *rails);

#endif
