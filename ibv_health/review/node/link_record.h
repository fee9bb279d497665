/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Boils the days of a node's links down to their records. */
#ifndef IBV_HEALTH_REVIEW_NODE_LINK_RECORD_H
#define IBV_HEALTH_REVIEW_NODE_LINK_RECORD_H

#include "model/fault.h"
#include "model/selection.h"
#include "review/reviewed_node.h"

struct link_request {
	const char *dir; /* of the history */
	const struct selection *selection;
	/* Those of this boot, which the history may lack. Their times are since the epoch. */
	const struct repairs *repairs;
};

/* For the node's window. It adds the ports that only the history has. */
void record_links(const struct link_request *request,
		  struct reviewed_node *node);

#endif
