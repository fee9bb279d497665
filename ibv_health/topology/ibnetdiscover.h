/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads what ibnetdiscover prints, in its own format or with --ports. */
#ifndef IBV_HEALTH_TOPOLOGY_IBNETDISCOVER_H
#define IBV_HEALTH_TOPOLOGY_IBNETDISCOVER_H

#include "topology/listing.h"

/* Set the listing, and zero the rest. */
struct ibnetdiscover {
	struct listing listing;
	/* The node whose lines these are. */
	uint64_t node;
	bool is_switch;
	char description[LISTING_NAME_MAX + 1];
	/* Each link is listed from both ends, which cancel out. */
	uint64_t balance;
	uint64_t latest_ms; /* of the dates in the text, or 0 */
};

/* Returns whether the line is one of its own. */
bool ibnetdiscover_take(struct ibnetdiscover *parser, char *line);
void ibnetdiscover_finish(struct ibnetdiscover *parser);

#endif
