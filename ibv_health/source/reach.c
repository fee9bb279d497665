// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The addresses by which peers know a port or its host, besides the LID. */
#include "hostio/interfaces.h"
#include "model/address.h"
#include "source/netdev.h"
#include "source/values.h"

enum {
	/* The kernel fills a table from its start, and each entry is a file. */
	MAX_EMPTY_GIDS = 8,
	MAX_GIDS = 256,
	MAX_IP_ADDRESSES = 256,
};

static void read_gids(struct read_context *ctx)
{
	char path[CTX_PATH_SIZE], value[HOSTFS_VALUE_SIZE], name[32];
	struct port *port = ctx->port;
	unsigned int entries = port_is_roce(ctx->device, port) ? MAX_GIDS : 1;

	for (unsigned int i = 0, empty = 0;
	     i < entries && empty < MAX_EMPTY_GIDS; i++) {
		char *gid = NULL;

		snprintf(name, sizeof(name), "gids/%u", i);
		if (!hostfs_read(&ctx->dir, ctx_path(ctx, name, path), value) &&
		    value_gid_guid(value).value)
			gid = address_parse(value);
		empty = gid ? 0 : empty + 1;
		if (gid && !strings_have(&port->gids, gid))
			strings_add(&port->gids, gid);
		else
			free(gid);
	}
	if (port_is_infiniband(port))
		port->ipoib_netdev = netdev_find_ipoib(ctx);
}

const struct source source_gids = {
	.read = read_gids,
	.fields = FIELDS(FIELD(port, gids), FIELD(port, ipoib_netdev)),
};

static void add_ip_address(void *context, const char *netdev,
			   const char *address)
{
	struct host *host = context;

	if (host->ip_addresses.len < MAX_IP_ADDRESSES)
		*vec_push(&host->ip_addresses) =
			(struct ip_address){ xstrdup(netdev),
					     xstrdup(address) };
}

static void read_ip_addresses(struct read_context *ctx)
{
	if (interfaces_list(add_ip_address, ctx->host))
		ctx->result = RESULT_NOT_CHECKED;
}

const struct source source_ip_addresses = {
	.read = read_ip_addresses,
	.fields = FIELDS(LIST(host, ip_addresses,
			      FIELDS(FIELD(ip_address, netdev),
				     FIELD(ip_address, address)))),
};
