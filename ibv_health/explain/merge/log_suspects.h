/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Weighs what the log accuses against the records. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_LOG_SUSPECTS_H
#define IBV_HEALTH_EXPLAIN_MERGE_LOG_SUSPECTS_H

#include "explain/merge/log_graph.h"

/* After the records' own suspects. Returns a host whose process left before it was missed, or NULL. */
const struct node_summary *suspects_from_log(struct explanation *explanation,
					     const struct log_graph *graph);

#endif
