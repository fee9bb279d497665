/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Sorts the nodes into kinds, within which they should be alike. */
#ifndef IBV_HEALTH_REVIEW_MERGE_KINDS_H
#define IBV_HEALTH_REVIEW_MERGE_KINDS_H

#include "review/review.h"

/* Numbers the kinds from 1, and lists a port of each. */
void find_kinds(struct review *review, struct reviewed_ports *one_of_each);

#endif
