/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the nodes whose clocks are wrong. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_CLOCKS_H
#define IBV_HEALTH_EXPLAIN_MERGE_CLOCKS_H

#include "explain/node_summary.h"

/* Moves such a node's times to where the others have them, and says so in its limits. */
void clocks_correct(struct node_summaries *summaries);

#endif
