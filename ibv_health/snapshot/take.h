/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads every source, with the journal on. */
#ifndef IBV_HEALTH_SNAPSHOT_TAKE_H
#define IBV_HEALTH_SNAPSHOT_TAKE_H

#include "config/run_config.h"
#include "snapshot/tree.h"

/* What was read, and the number of devices in it; or NULL after a message. */
struct tree *snapshot_take(const struct run_config *config, bool open_devices,
			   bool redact, size_t *devices);

#endif
