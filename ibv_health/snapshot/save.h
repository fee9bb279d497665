/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Writes a snapshot's directory. Each call returns false after a message. */
#ifndef IBV_HEALTH_SNAPSHOT_SAVE_H
#define IBV_HEALTH_SNAPSHOT_SAVE_H

#include "snapshot/tree.h"

/* Whether dir is empty, or not there yet. */
bool snapshot_may_use(const char *dir);
/* Adds the manifest to the tree and writes it. A failure leaves nothing. */
bool snapshot_save(struct tree *root, const char *dir, bool redacted);

#endif
