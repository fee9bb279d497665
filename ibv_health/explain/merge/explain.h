/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From the summaries of a job's nodes, and its log, to an explanation. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_EXPLAIN_H
#define IBV_HEALTH_EXPLAIN_MERGE_EXPLAIN_H

#include "explain/explanation.h"

/* Sorts the summaries, and corrects their clocks. The clues may be NULL, and must outlive the result. */
void explain(struct node_summaries *summaries, const struct clues *clues,
	     struct explanation *explanation);

#endif
