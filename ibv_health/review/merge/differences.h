/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds what a minority of the nodes of a kind has. */
#ifndef IBV_HEALTH_REVIEW_MERGE_DIFFERENCES_H
#define IBV_HEALTH_REVIEW_MERGE_DIFFERENCES_H

#include "review/review.h"

/* Also gives the ports their rails, and adds those that are in another rail's subnet to miscabled. */
void find_differences(struct review *review);

#endif
