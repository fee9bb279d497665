/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What explains failures where no port has a fault of its own: a path, or a host that is gone. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_NO_REPLY_H
#define IBV_HEALTH_EXPLAIN_MERGE_NO_REPLY_H

#include "explain/explanation.h"

void suspects_from_paths(struct explanation *explanation);
/* For a job that timed out. */
void suspects_from_absence(struct explanation *explanation,
			   uint64_t timeouts_ms);

#endif
