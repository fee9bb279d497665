/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Marks ports as repaired, in a state file. */
#ifndef IBV_HEALTH_VERDICT_REPAIRED_H
#define IBV_HEALTH_VERDICT_REPAIRED_H

#include "config/run_config.h"

/*
 * Marks the selected ports, and prints the faults that end. The file also gets
 * this reading, from which later rises are counted. is_for_all says that it is
 * the file that every judge on the node follows. False after a message.
 */
bool mark_repaired(const struct run_config *config, const struct host *host,
		   const char *path, bool is_for_all);

#endif
