/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Chooses the GIDs over which two ports connect. */
#ifndef IBV_HEALTH_SELFTEST_GID_H
#define IBV_HEALTH_SELFTEST_GID_H

#include <ifaddrs.h>

#include "model/selftest.h"

/* IPv4, link-local IPv6 and other IPv6 over RoCE v2, then the rest. */
#define GID_KINDS 4

struct gid_table {
	struct ibv_gid_entry *at;
	size_t len;
};

struct gid_pair {
	const struct ibv_gid_entry *ends[2];
	bool routed_ipv6;
};

/*
 * Keeps the port's entries that a job could use. A RoCE v2 port lists a GID
 * even if its netdev has no address, and that GID does not connect.
 */
void gid_keep_usable(struct gid_table *table, uint32_t port,
		     const struct ifaddrs *addresses);
/*
 * Returns how many pairs are worth a try, best first: for each kind that both
 * ports have, the two GIDs that share the longest prefix.
 */
size_t gid_choose(const struct gid_table tables[2],
		  struct gid_pair pairs[GID_KINDS]);
void gid_format(const union ibv_gid *gid, char text[INET6_ADDRSTRLEN]);

#endif
