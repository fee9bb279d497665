/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the parsers of the two kinds of listing share. */
#ifndef IBV_HEALTH_TOPOLOGY_LISTING_H
#define IBV_HEALTH_TOPOLOGY_LISTING_H

#include "topology/topology.h"

/* A longer name is cut. */
#define LISTING_NAME_MAX 128

struct listing {
	struct topology *topology;
	struct topology_file *file;
	uint64_t saved_ms; /* of the lines that come now */
	bool has_lines; /* of this kind */
	bool is_partial;
};

/* With no ends yet. The result lasts until the next one is added. */
static inline struct cable *listing_add_cable(struct listing *listing)
{
	struct topology *topology = listing->topology;
	struct cable *cable = vec_push(&topology->cables);

	cable->file = listing->file - topology->files.at;
	cable->saved_ms = listing->saved_ms;
	return cable;
}

#endif
