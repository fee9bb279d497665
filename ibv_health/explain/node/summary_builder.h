/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Boils one node's samples down to its account. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_SUMMARY_BUILDER_H
#define IBV_HEALTH_EXPLAIN_NODE_SUMMARY_BUILDER_H

#include "explain/node/device_users.h"
#include "history/surges.h"
#include "model/selection.h"

struct watched_port;

/* Set the first two members, and zero the rest. */
struct inquiry {
	struct account *account; /* with its window and its interval */
	const struct selection *selection;

	struct surges surges;
	struct usage usage;
	VEC(struct watched_port) ports; /* one for each of the account's */
	struct circumstances pcie_links;
	uint64_t unrecorded_ms;
};

/* Samples from before the window show what is usual. */
void inquiry_add(struct inquiry *inquiry, const struct sample *sample);
/* Completes the account, and frees the rest. */
void inquiry_finish(struct inquiry *inquiry);

#endif
