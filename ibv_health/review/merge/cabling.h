/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the cables that lead to another rail's leaf switch. */
#ifndef IBV_HEALTH_REVIEW_MERGE_CABLING_H
#define IBV_HEALTH_REVIEW_MERGE_CABLING_H

#include "review/review.h"

/* Adds to miscabled, and puts that in order. */
void find_crossed_cables(struct review *review);

#endif
