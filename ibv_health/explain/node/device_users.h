/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* From a history's lasting facts to who used the devices, and to their addresses. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_DEVICE_USERS_H
#define IBV_HEALTH_EXPLAIN_NODE_DEVICE_USERS_H

#include "explain/node_summary.h"
#include "history/uses.h"

/* A zeroed one is ready. */
struct user_tracker {
	struct uses uses;
	bool recorded; /* the recorder knew of lasting facts at all */
};

/* For each sample of the window. The summary already has the sample's ports. */
void user_tracker_add(struct user_tracker *users, const struct sample *sample,
		      struct node_summary *summary);
/* Also frees it. */
void user_tracker_finish(struct user_tracker *users,
			 struct node_summary *summary);

#endif
