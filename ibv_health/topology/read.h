/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the files of a topology, as people save them. */
#ifndef IBV_HEALTH_TOPOLOGY_READ_H
#define IBV_HEALTH_TOPOLOGY_READ_H

#include "topology/topology.h"

/*
 * Adds a file of len bytes and a final NUL, which it changes. A listing without a
 * date of its own has saved_ms. Returns NULL, or why the text is of no use.
 */
const char *topology_parse(struct topology *topology, const char *path,
			   char *bytes, size_t len, uint64_t saved_ms);
/* Reads them all, and finishes it. False after a message for each that is of no use. */
bool topology_read(struct topology *topology, const struct strings *paths,
		   uint64_t timeout_ms);

#endif
