/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the links that drop again and again, are far worse than their likes, or get worse. */
#ifndef IBV_HEALTH_REVIEW_MERGE_LINKS_H
#define IBV_HEALTH_REVIEW_MERGE_LINKS_H

#include "review/review.h"

void find_bad_links(struct review *review);

#endif
