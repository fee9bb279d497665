// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Chooses the GIDs over which two ports connect. */
#include <arpa/inet.h>
#include <sys/param.h>

#include "selftest/gid.h"

/* Between two local ports, IPv6 that is not link-local needs routing rules. */
enum gid_kind {
	KIND_IPV4,
	KIND_LINK_LOCAL,
	KIND_IPV6,
	KIND_NOT_IP,
};

#define IPV4_OFFSET 12

static struct in6_addr address_of(const struct ibv_gid_entry *entry)
{
	struct in6_addr address;

	memcpy(&address, &entry->gid, sizeof(address));
	return address;
}

static bool is_ipv4(const struct ibv_gid_entry *entry)
{
	struct in6_addr address = address_of(entry);

	return IN6_IS_ADDR_V4MAPPED(&address);
}

static enum gid_kind kind_of(const struct ibv_gid_entry *entry)
{
	struct in6_addr address = address_of(entry);

	if (entry->gid_type != IBV_GID_TYPE_ROCE_V2)
		return KIND_NOT_IP;
	if (is_ipv4(entry))
		return KIND_IPV4;
	return IN6_IS_ADDR_LINKLOCAL(&address) ? KIND_LINK_LOCAL : KIND_IPV6;
}

static bool is_address(const struct ibv_gid_entry *entry,
		       const struct sockaddr *address)
{
	const struct sockaddr_in6 *v6 = (const void *)address;
	const struct sockaddr_in *v4 = (const void *)address;

	if (is_ipv4(entry))
		return address->sa_family == AF_INET &&
		       !memcmp(&v4->sin_addr, entry->gid.raw + IPV4_OFFSET,
			       sizeof(v4->sin_addr));
	return address->sa_family == AF_INET6 &&
	       !memcmp(&v6->sin6_addr, &entry->gid, sizeof(entry->gid));
}

static const struct ifaddrs *find_address(const struct ibv_gid_entry *entry,
					  const struct ifaddrs *one)
{
	for (; one; one = one->ifa_next)
		if (one->ifa_addr && is_address(entry, one->ifa_addr))
			return one;
	return NULL;
}

void gid_keep_usable(struct gid_table *table, const struct ifaddrs *addresses)
{
	bool has_v2 = false;

	vec_for_each(entry, table)
		has_v2 |= kind_of(entry) != KIND_NOT_IP;
	/* RoCE v1 needs no address, so it would hide that jobs have none. */
	vec_remove_if(entry, table,
		      has_v2 && (kind_of(entry) == KIND_NOT_IP ||
				 !find_address(entry, addresses)),
		      (void)0);
}

void gid_keep_on_link(struct gid_table *table, const struct ifaddrs *addresses)
{
	vec_remove_if(entry, table,
		      kind_of(entry) != KIND_NOT_IP &&
			      (kind_of(entry) != KIND_LINK_LOCAL ||
			       !find_address(entry, addresses)),
		      (void)0);
}

void gid_keep_index(struct gid_table *table, uint32_t index)
{
	vec_remove_if(entry, table, entry->gid_index != index, (void)0);
}

void gid_keep_best_kind(struct gid_table *table)
{
	static const int ranks[GID_KINDS] = {
		[KIND_IPV4] = 3, [KIND_IPV6] = 2, [KIND_LINK_LOCAL] = 1
	};
	int best = 0;

	vec_for_each(entry, table)
		best = MAX(best, ranks[kind_of(entry)]);
	vec_remove_if(entry, table, ranks[kind_of(entry)] < best, (void)0);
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

	for (enum gid_kind kind = 0; kind < GID_KINDS; kind++) {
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

const char *gid_type_text(const struct ibv_gid_entry *entry)
{
	static const char *const texts[GID_KINDS] = {
		[KIND_IPV4] = "RoCE v2 IPv4",
		[KIND_LINK_LOCAL] = "RoCE v2 link-local IPv6",
		[KIND_IPV6] = "RoCE v2 IPv6",
		[KIND_NOT_IP] = "InfiniBand",
	};

	if (entry->gid_type == IBV_GID_TYPE_ROCE_V1)
		return "RoCE v1";
	return texts[kind_of(entry)];
}

void gid_format_subnet(const struct ibv_gid_entry *entry,
		       const struct ifaddrs *addresses, char *text, size_t size)
{
	const struct ifaddrs *own = find_address(entry, addresses);
	const void *netmask = own ? own->ifa_netmask : NULL;
	size_t start = is_ipv4(entry) ? IPV4_OFFSET : 0;
	char prefix[INET6_ADDRSTRLEN];
	union ibv_gid mask = {};
	int bits = 0;

	*text = '\0';
	if (entry->gid_type == IBV_GID_TYPE_IB)
		memset(&mask, 0xff, sizeof(mask.global.subnet_prefix));
	else if (netmask && start)
		memcpy(mask.raw + start,
		       &((const struct sockaddr_in *)netmask)->sin_addr,
		       sizeof(struct in_addr));
	else if (netmask)
		memcpy(&mask,
		       &((const struct sockaddr_in6 *)netmask)->sin6_addr,
		       sizeof(mask));
	else
		return;
	for (size_t i = start; i < sizeof(mask); i++) {
		bits += __builtin_popcount(mask.raw[i]);
		mask.raw[i] &= entry->gid.raw[i];
	}
	inet_ntop(start ? AF_INET : AF_INET6, mask.raw + start, prefix,
		  sizeof(prefix));
	snprintf(text, size, "%s/%d", prefix, bits);
}
