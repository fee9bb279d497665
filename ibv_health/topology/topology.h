/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Where each port's cable leads, by listings that someone saved. Its names are untrusted. */
#ifndef IBV_HEALTH_TOPOLOGY_TOPOLOGY_H
#define IBV_HEALTH_TOPOLOGY_TOPOLOGY_H

#include <stdint.h>

#include "base/vec.h"

struct cable {
	/* The near end: an InfiniBand port's GUID, or else a host and its netdev. */
	uint64_t guid;
	char *host,
		*name; /* on InfiniBand, a host and device that its description gives, or NULL */
	uint32_t lid, lmc;

	char *switch_id; /* its GUID or chassis id */
	char *switch_name, *switch_port;

	uint32_t file; /* its index */
	uint64_t saved_ms;
	bool is_station; /* the far end says that it is no switch */
	bool is_contested; /* a listing that is no older has another cable on that switch port */
};

struct topology_file {
	char *path;
	uint64_t saved_ms; /* of its latest listing */
	bool is_lldp;
	bool is_partial;
	bool is_superseded; /* another file has some of its ports */
};

/* A zeroed one is empty. */
struct topology {
	VEC(struct cable) cables;
	VEC(struct topology_file) files;
};

/* After the last cable is added: leaves one for each near end, in order. */
void topology_finish(struct topology *topology);

/* Each gives NULL unless there is just one. The last two look at every cable. */
const struct cable *topology_find_guid(const struct topology *topology,
				       uint64_t guid);
const struct cable *topology_find_netdev(const struct topology *topology,
					 const char *host, const char *netdev);
/* A LID is unique only in its subnet, so it is looked for in the file of peer, if that is known. */
const struct cable *topology_find_lid(const struct topology *topology,
				      uint64_t lid, const struct cable *peer);
const struct cable *topology_find_described(const struct topology *topology,
					    const char *host,
					    const char *device);

void cable_free(struct cable *cable);
void topology_free(struct topology *topology);

#endif
