/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Settles which answer stands for each node. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_ROLL_CALL_H
#define IBV_HEALTH_EXPLAIN_MERGE_ROLL_CALL_H

#include "explain/node_summary.h"

/*
 * Leaves one summary of each node: the latest with data. One that is about another
 * time than the others' then has none.
 */
void roll_call(struct node_summaries *summaries);

#endif
