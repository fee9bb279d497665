/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From the nodes' answers, and a topology, to a review. */
#ifndef IBV_HEALTH_REVIEW_MERGE_MERGE_H
#define IBV_HEALTH_REVIEW_MERGE_MERGE_H

#include "review/review.h"
#include "saved/answers.h"

/* It adds a node for each answer, and one without data for each failure. */
struct answer_sink review_sink(struct reviewed_nodes *nodes);
/* Leaves one entry for each node. The topology may be NULL. */
void review_merge(struct reviewed_nodes *nodes, const struct topology *topology,
		  struct review *review);

#endif
