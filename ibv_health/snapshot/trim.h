/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps out of a snapshot what was read on the way but is nobody's business. */
#ifndef IBV_HEALTH_SNAPSHOT_TRIM_H
#define IBV_HEALTH_SNAPSHOT_TRIM_H

#include "model/selection.h"
#include "model/versions.h"
#include "snapshot/tree.h"

/* The tree of the stopped journal, in which versions was read. */
struct tree *snapshot_trimmed_tree(const struct versions *versions,
				   const struct selection *selection);

#endif
