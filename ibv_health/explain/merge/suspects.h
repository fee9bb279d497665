/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From the summaries of a job's nodes to its suspects and victims. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SUSPECTS_H
#define IBV_HEALTH_EXPLAIN_MERGE_SUSPECTS_H

#include "explain/explanation.h"

/* Sorts the summaries. peer is an address, or NULL for the one that they name. */
void explain(struct node_summaries *summaries, const char *peer,
	     struct explanation *explanation);
void explanation_free(struct explanation *explanation);

#endif
