/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which counters and events are signs of which cause, and how much each weighs. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_SYMPTOMS_H
#define IBV_HEALTH_EXPLAIN_NODE_SYMPTOMS_H

#include "explain/node_summary.h"
#include "history/surges.h"

/* Each adds one sign, or none. */
void signs_add_surge(struct account *account, const struct surge *surge);
void signs_add_event(struct account *account, const struct event *event);

/* Keeps the few that tell most of each cause on each port, and sorts by time. */
void signs_thin(struct signs *signs);

#endif
