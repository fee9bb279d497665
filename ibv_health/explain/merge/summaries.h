/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Makes one summary for each node, of what a fan-out gathered. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SUMMARIES_H
#define IBV_HEALTH_EXPLAIN_MERGE_SUMMARIES_H

#include "explain/node_summary.h"
#include "saved/answers.h"

/* It adds a summary for each answer, and one without data for each failure. */
struct answer_sink summaries_sink(struct node_summaries *summaries);
/*
 * Leaves one summary of each node: the latest with data. One that is about another
 * time than the others' then has none.
 */
void summaries_settle(struct node_summaries *summaries);

#endif
