/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds each port in the topology, and what is wrong with its files. */
#ifndef IBV_HEALTH_REVIEW_MERGE_FAR_ENDS_H
#define IBV_HEALTH_REVIEW_MERGE_FAR_ENDS_H

#include "review/review.h"

void match_topology(struct review *review);

#endif
