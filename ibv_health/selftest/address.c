// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the addresses that a port can offer, and notes those that it uses. */
#include <endian.h>
#include <errno.h>
#include <sys/param.h>

#include "selftest/address.h"

/* Old kernels leave InfiniBand's unspecified, and EFA has none. */
static unsigned int link_layer(const struct endpoint *end)
{
	if (end->port.link_layer == IBV_LINK_LAYER_UNSPECIFIED &&
	    end->offer.has_rc)
		return IBV_LINK_LAYER_INFINIBAND;
	return end->port.link_layer;
}

static const char *link_layer_text(unsigned int link_layer)
{
	if (link_layer == IBV_LINK_LAYER_INFINIBAND)
		return LINK_LAYER_INFINIBAND;
	return link_layer == IBV_LINK_LAYER_ETHERNET ? LINK_LAYER_ETHERNET :
						       LINK_LAYER_UNKNOWN;
}

/* One by one, as the tables of a device with many ports do not fit one ioctl. */
static bool offer_gids(struct endpoint *end, const struct ifaddrs *addresses)
{
	struct ibv_gid_entry entries[UINT8_MAX + 1];
	struct number index = end->test->wanted.gid_index;
	struct gid_table table = { .at = entries };
	uint32_t port = end->facts->port.value;

	for (int i = 0; i < MIN(end->port.gid_tbl_len, UINT8_MAX + 1); i++) {
		int err = ibv_query_gid_ex(end->context, port, i,
					   &entries[table.len], 0);

		if (err && err != ENODATA)
			return endpoint_refused(end, "ibv_query_gid_ex", err);
		table.len += !err;
	}
	if (end->test->is_probe)
		gid_keep_on_link(&table, addresses);
	else if (index.known)
		gid_keep_index(&table, index.value);
	else
		gid_keep_usable(&table, addresses);
	if (end->test->between_hosts && !end->test->is_probe)
		gid_keep_best_kind(&table);
	end->offer.gid_count = MIN(table.len, OFFER_MAX_GIDS);
	memcpy(end->offer.gids, entries,
	       end->offer.gid_count * sizeof(*entries));
	return true;
}

static bool offer_pkeys(struct endpoint *end)
{
	struct offer *offer = &end->offer;

	for (unsigned int i = 0;
	     i < end->port.pkey_tbl_len && offer->pkey_count < OFFER_MAX_PKEYS;
	     i++) {
		__be16 pkey;
		int err = ibv_query_pkey(end->context, end->facts->port.value,
					 i, &pkey);

		if (err)
			return endpoint_refused(end, "ibv_query_pkey", err);
		if (!i)
			end->facts->first_pkey = number_of(be16toh(pkey));
		if (be16toh(pkey) & PKEY_PARTITION)
			offer->pkeys[offer->pkey_count++] =
				(struct pkey){ i, be16toh(pkey) };
	}
	return true;
}

bool address_offer(struct endpoint *end, const struct ifaddrs *addresses)
{
	struct offer *offer = &end->offer;

	offer->link_layer = link_layer(end);
	offer->mtu_bytes = end->facts->mtu_bytes.value;
	offer->lid = end->port.lid;
	offer->window = end->test->window.value;
	offer->reads_out = MIN(end->device.max_qp_init_rd_atom, UINT8_MAX);
	offer->reads_in = MIN(end->device.max_qp_rd_atom, UINT8_MAX);
	offer->needs_gid = offer->link_layer != IBV_LINK_LAYER_INFINIBAND ||
			   end->port.flags & IBV_QPF_GRH_REQUIRED;
	return offer_gids(end, addresses) && offer_pkeys(end);
}

/* Most fabrics keep the default prefix, so their managers tell them apart. */
static void note_infiniband(struct endpoint *end)
{
	struct selftest_end *facts = end->facts;
	char prefix[INET6_ADDRSTRLEN + 4];

	facts->lid = number_of(end->port.lid);
	if (!end->offer.gid_count)
		return;
	gid_format_subnet(end->offer.gids, NULL, prefix, sizeof(prefix));
	snprintf(facts->subnet, sizeof(facts->subnet), "%s with SM LID %u",
		 prefix, end->port.sm_lid);
}

void address_note(struct endpoint *end, const struct ifaddrs *addresses)
{
	struct selftest_end *facts = end->facts;
	const struct ibv_gid_entry *gid = end->gid;

	snprintf(facts->link_layer, sizeof(facts->link_layer), "%s",
		 link_layer_text(end->offer.link_layer));
	if (end->pkey)
		facts->pkey = number_of(end->pkey->value);
	if (end->offer.link_layer == IBV_LINK_LAYER_INFINIBAND)
		note_infiniband(end);
	if (!gid)
		return;
	facts->gid_index = number_of(gid->gid_index);
	gid_format(&gid->gid, facts->gid);
	snprintf(facts->gid_type, sizeof(facts->gid_type), "%s",
		 gid_type_text(gid));
	if (end->offer.link_layer == IBV_LINK_LAYER_ETHERNET)
		gid_format_subnet(gid, addresses, facts->subnet,
				  sizeof(facts->subnet));
	/* It may be a VLAN on the port's own netdev. */
	if (gid->ndev_ifindex)
		if_indextoname(gid->ndev_ifindex, facts->netdev);
}
