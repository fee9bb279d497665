/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From one reading of a host, and its verdict, to what review compares. */
#ifndef IBV_HEALTH_REVIEW_NODE_DESCRIBE_H
#define IBV_HEALTH_REVIEW_NODE_DESCRIBE_H

#include "review/reviewed_node.h"

/* Besides those of a verdict. */
#define REVIEW_SOURCES                                                     \
	(FROM(KERNEL) | FROM(CLASSES) | FROM(PRODUCT) | FROM(GPU) |        \
	 FROM(GPUDIRECT) | FROM(INSTALLED) | FROM(GIDS) | FROM(SETTINGS) | \
	 FROM(ROCE) | FROM(MODULE) | FROM(SERIAL) | FROM(EFA) | FROM(LIMITS))

/* Fills in a zeroed node, but for its window and its links' records. */
void describe_node(const struct host *host, const struct report *report,
		   struct reviewed_node *node);

#endif
