/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps out of a snapshot what was read on the way but is nobody's business. */
#ifndef IBV_HEALTH_SNAPSHOT_TRIM_H
#define IBV_HEALTH_SNAPSHOT_TRIM_H

#include "model/host.h"
#include "model/selection.h"
#include "snapshot/tree.h"

/* The tree of the stopped journal, in which host was read. */
struct tree *snapshot_trimmed_tree(const struct host *host,
				   const struct selection *selection);

#endif
