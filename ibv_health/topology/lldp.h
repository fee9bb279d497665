/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads what lldpcli -f keyvalue show neighbors printed on many hosts. */
#ifndef IBV_HEALTH_TOPOLOGY_LLDP_H
#define IBV_HEALTH_TOPOLOGY_LLDP_H

#include "topology/listing.h"

/* Set the listing, and zero the rest. */
struct lldp {
	struct listing listing;
	void *open; /* a tree of the neighbour that each host's lines are about */
	bool lacks_labels;
};

/* host is NULL if the line has no label. Returns whether the line is one of its own. */
bool lldp_take(struct lldp *parser, const char *host, char *line);
void lldp_finish(struct lldp *parser);

#endif
