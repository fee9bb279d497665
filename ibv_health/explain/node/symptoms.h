/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which counters and events are symptoms of which cause. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_SYMPTOMS_H
#define IBV_HEALTH_EXPLAIN_NODE_SYMPTOMS_H

#include "explain/node_summary.h"
#include "history/surges.h"

/* Each adds one symptom, or none. */
void symptoms_add_surge(struct node_summary *summary,
			const struct surge *surge);
void symptoms_add_event(struct node_summary *summary,
			const struct event *event);

/* Keeps the few that tell most of each cause on each port, and sorts by time. */
void symptoms_thin(struct symptoms *symptoms);

#endif
