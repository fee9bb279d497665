/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the examined host into the model, within a deadline. */
#ifndef IBV_HEALTH_COLLECT_COLLECT_H
#define IBV_HEALTH_COLLECT_COLLECT_H

#include "model/host.h"
#include "model/selection.h"

/* Names and node types are always read. Each read may cost a firmware query. */
enum collect_what {
	COLLECT_IDENTITY = 1 << 0, /* type, versions, GUIDs */
	COLLECT_LINK = 1 << 1, /* each port's states, rate and link layer */
	COLLECT_ADDRESSES = 1 << 2, /* LIDs, capability mask, port GUID */
	COLLECT_TOPOLOGY = 1
			   << 3, /* driver, PCI, VF, SMI, netdev, uverbs node */
	COLLECT_COUNTERS = 1 << 4,
	COLLECT_HOST = 1 << 5, /* host name and boot id */
	COLLECT_PCI = 1 << 6,
	COLLECT_GPU = 1 << 7,
	/* These two open devices, and do nothing under --sysroot. */
	COLLECT_VERBS =
		1 << 8, /* the link as ibv_query_port_health() sees it */
	COLLECT_SPEED = 1 << 9, /* the effective speed */

	COLLECT_LISTING = COLLECT_IDENTITY | COLLECT_LINK | COLLECT_ADDRESSES,
};

struct collect_request {
	unsigned int what;
	const struct selection *selection;
	uint64_t timeout_ms;
	/* Stop at the node type of a device that ibstat does not list. */
	bool ibstat_types_only;
};

/* Never fails: what went wrong is in the host and its devices. */
void collect_host(const struct collect_request *request, struct host *host);

#endif
