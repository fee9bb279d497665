/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From the nodes' symptoms to suspects and victims. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SUSPECTS_H
#define IBV_HEALTH_EXPLAIN_MERGE_SUSPECTS_H

#include "explain/explanation.h"
#include "explain/merge/job_timeline.h"

void suspects_from_symptoms(struct explanation *explanation,
			    const struct job_timeline *job);

#endif
