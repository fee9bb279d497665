/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Replaces what identifies a host in a snapshot, the same way everywhere. */
#ifndef IBV_HEALTH_SNAPSHOT_REDACT_H
#define IBV_HEALTH_SNAPSHOT_REDACT_H

#include "snapshot/tree.h"

/*
 * host_name may be NULL. applied are the paths of the configuration's files that
 * match this host. Afterwards the tree can only be written and freed.
 */
void redact_tree(struct tree *root, const char *host_name,
		 const struct strings *applied);

#endif
