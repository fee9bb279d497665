/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The switch port of a port, and how far the listing that names it can be trusted. */
#ifndef IBV_HEALTH_TOPOLOGY_FAR_END_H
#define IBV_HEALTH_TOPOLOGY_FAR_END_H

#include "base/clock.h"
#include "model/json.h"
#include "render/view.h"
#include "topology/topology.h"

/* An older listing is called stale. */
#define TOPOLOGY_STALE_MS (7 * DAY_MS)

/* What is known of a port now. What is not is 0 or NULL. */
struct near_end {
	const char *host, *device;
	uint64_t guid, lid;
	const struct strings *netdevs;
	uint64_t dropped_ms; /* when its link last did, or was repaired */
};

struct far_end {
	const struct cable *cable; /* NULL if no listing has it */
	const char *member; /* of a bond; or NULL */
	const char *doubt; /* why the cable may lead elsewhere by now; or NULL */
	bool is_outdated; /* the port is not as the listing has it */
};

struct far_ends {
	struct far_end *at;
	size_t len, cap;
};

/* Adds one for the port, or one for each member of its bond. They borrow from both. */
void far_ends_find(const struct topology *topology, const struct near_end *near,
		   struct far_ends *ends);
/* That of the member, or with NULL the only one. NULL unless it has a cable. */
const struct far_end *far_ends_pick(const struct far_ends *ends,
				    const char *member);
/* When its listing was saved. It lasts to the end of the block. */
#define far_end_date(end) \
	view_local((end)->cable->saved_ms, "%Y-%m-%d %H:%M", false)
/* Makes "leaf2 port 6, by a topology of 2026-01-05 10:00", or says that there is none. */
char *far_ends_describe(const struct far_ends *ends);
/* Puts "switch", "switch_port" and "switch_doubt". The end may be NULL. */
void json_put_far_end(struct json_object *object, const struct far_end *end);

#endif
