/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Boils one node's samples down to its summary. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_SUMMARY_BUILDER_H
#define IBV_HEALTH_EXPLAIN_NODE_SUMMARY_BUILDER_H

#include "explain/node/device_users.h"
#include "history/surges.h"
#include "model/selection.h"

struct watched_port;

/* Set the first two members, and zero the rest. */
struct summary_builder {
	struct node_summary *summary; /* with its window and its interval */
	const struct selection *selection;

	/* For the caller to set: this user may not read what came before the sample. */
	bool after_denied;

	bool knew_boot;
	struct surges surges;
	struct user_tracker users;
	VEC(struct watched_port) ports; /* one for each of the summary's */
	struct lasting_facts pcie_links;
	size_t pcie_updates;
	uint64_t unrecorded_ms;
};

/* Samples from before the window show what is usual. */
void summary_builder_add(struct summary_builder *builder,
			 const struct sample *sample);
/* Completes the summary, and frees the rest. */
void summary_builder_finish(struct summary_builder *builder);

#endif
