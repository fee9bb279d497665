/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Chooses the GIDs over which two ports connect. */
#ifndef IBV_HEALTH_SELFTEST_GID_H
#define IBV_HEALTH_SELFTEST_GID_H

#include <ifaddrs.h>

#include "selftest/selftest.h"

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
 * Keeps the entries that a job could use. A RoCE v2 port lists a GID
 * even if its netdev has no address, and that GID does not connect.
 */
void gid_keep_usable(struct gid_table *table, const struct ifaddrs *addresses);
/* Keeps those that reach any port on the link, and no port beyond a router. */
void gid_keep_on_link(struct gid_table *table, const struct ifaddrs *addresses);
void gid_keep_index(struct gid_table *table, uint32_t index);
/*
 * Keeps the kind that a job between hosts would take: IPv4, or else IPv6 that
 * can be routed. Another kind that works would hide that this one does not.
 */
void gid_keep_best_kind(struct gid_table *table);
/*
 * Returns how many pairs are worth a try, best first: for each kind that both
 * ports have, the two GIDs that share the longest prefix.
 */
size_t gid_choose(const struct gid_table tables[2],
		  struct gid_pair pairs[GID_KINDS]);
void gid_format(const union ibv_gid *gid, char text[INET6_ADDRSTRLEN]);
const char *gid_type_text(const struct ibv_gid_entry *entry);
/* "10.0.1.0/24", or nothing for a RoCE GID that has no address behind it. */
void gid_format_subnet(const struct ibv_gid_entry *entry,
		       const struct ifaddrs *addresses, char *text,
		       size_t size);

#endif
