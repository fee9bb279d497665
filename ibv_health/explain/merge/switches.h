/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a topology adds: the host of a LID, and the suspects' switches. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SWITCHES_H
#define IBV_HEALTH_EXPLAIN_MERGE_SWITCHES_H

#include "explain/explanation.h"

/* Each of these does nothing without a topology. */

/* Comes first. It gives the log's remote ends the hosts of their LIDs. */
void switches_name_lids(struct explanation *explanation);
/* The same for one end. local is the other, or NULL. */
void switches_name_lid(struct explanation *explanation, struct log_end *end,
		       const struct log_end *local);
void switches_name_far_ends(struct explanation *explanation);

#endif
