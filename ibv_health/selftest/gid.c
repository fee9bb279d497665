// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Chooses the GIDs over which two ports connect. */
#include <arpa/inet.h>

#include "selftest/gid.h"

/* Between two local ports, IPv6 that is not link-local needs routing rules. */
enum kind {
	KIND_IPV4,
	KIND_LINK_LOCAL,
	KIND_IPV6,
	KIND_NOT_IP,
};

#define IPV4_OFFSET 12

static enum kind kind_of(const struct ibv_gid_entry *entry)
{
	struct in6_addr address;

	memcpy(&address, &entry->gid, sizeof(address));
	if (entry->gid_type != IBV_GID_TYPE_ROCE_V2)
		return KIND_NOT_IP;
	if (IN6_IS_ADDR_V4MAPPED(&address))
		return KIND_IPV4;
	return IN6_IS_ADDR_LINKLOCAL(&address) ? KIND_LINK_LOCAL : KIND_IPV6;
}

static bool is_address(const struct ibv_gid_entry *entry,
		       const struct sockaddr *address)
{
	const struct sockaddr_in6 *v6 = (const void *)address;
	const struct sockaddr_in *v4 = (const void *)address;

	if (kind_of(entry) == KIND_IPV4)
		return address->sa_family == AF_INET &&
		       !memcmp(&v4->sin_addr, entry->gid.raw + IPV4_OFFSET,
			       sizeof(v4->sin_addr));
	return address->sa_family == AF_INET6 &&
	       !memcmp(&v6->sin6_addr, &entry->gid, sizeof(entry->gid));
}

static bool has_address(const struct ibv_gid_entry *entry,
			const struct ifaddrs *one)
{
	for (; one; one = one->ifa_next)
		if (one->ifa_addr && is_address(entry, one->ifa_addr))
			return true;
	return false;
}

void gid_keep_usable(struct gid_table *table, uint32_t port,
		     const struct ifaddrs *addresses)
{
	bool has_v2 = false;
	size_t kept = 0;

	vec_for_each(entry, table)
		has_v2 |= entry->port_num == port &&
			  kind_of(entry) != KIND_NOT_IP;
	/* RoCE v1 needs no address, so it would hide that jobs have none. */
	vec_for_each(entry, table)
		if (entry->port_num == port &&
		    (!has_v2 || (kind_of(entry) != KIND_NOT_IP &&
				 has_address(entry, addresses))))
			table->at[kept++] = *entry;
	table->len = kept;
}

static int shared_bits(const union ibv_gid *a, const union ibv_gid *b)
{
	int bits = 0;

	while (bits < 128 &&
	       !((a->raw[bits / 8] ^ b->raw[bits / 8]) & 0x80 >> bits % 8))
		bits++;
	return bits;
}

size_t gid_choose(const struct gid_table tables[2],
		  struct gid_pair pairs[GID_KINDS])
{
	size_t count = 0;

	for (enum kind kind = 0; kind < GID_KINDS; kind++) {
		int best = -1;

		vec_for_each(a, &tables[0]) {
			vec_for_each(b, &tables[1]) {
				if (kind_of(a) != kind || kind_of(b) != kind ||
				    shared_bits(&a->gid, &b->gid) <= best)
					continue;
				best = shared_bits(&a->gid, &b->gid);
				pairs[count] =
					(struct gid_pair){ { a, b },
							   kind == KIND_IPV6 };
			}
		}
		count += best >= 0;
	}
	return count;
}

void gid_format(const union ibv_gid *gid, char text[INET6_ADDRSTRLEN])
{
	inet_ntop(AF_INET6, gid, text, INET6_ADDRSTRLEN);
}
