// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a baseline holds a port to, besides its link: MTU, P_Key and IPoIB. */
#include "source/counters.h"
#include "source/netdev.h"
#include "source/values.h"

static void read_ipoib(struct read_context *ctx)
{
	char value[HOSTFS_VALUE_SIZE], *name = netdev_find_ipoib(ctx);
	struct hostdir dir = { -1, format_path("%s/device/net/%s",
					       ctx->dir.path, name ?: "") };
	struct port *port = ctx->port;

	if (name) {
		port->netdev_mtu = read_number(&dir, "mtu");
		if (!hostfs_read(&dir, "operstate", value))
			port->ipoib = strcmp(value, "up") ? "down" : "up";
	} else if (ctx->device->parent && ports_show_counters(&ctx->dir)) {
		/* Another network namespace would hide the counters too. */
		port->ipoib = "absent";
	}
	free(name);
}

static void read_settings(struct read_context *ctx)
{
	struct port *port = ctx->port;
	char *pkey;

	if (port->netdev)
		port->netdev_mtu =
			read_number(NULL, netdev_path(port->netdev, "mtu"));
	if (!port_is_infiniband(port))
		return;
	pkey = ctx_read_optional(ctx, "pkeys/0");
	port->pkey = pkey ? value_u32(pkey) : NUMBER_UNKNOWN;
	if (pkey && *pkey && !port->pkey.known)
		ctx_bad_value(ctx, "pkeys/0", pkey);
	free(pkey);
	read_ipoib(ctx);
}

/* The IPoIB state is a constant, at the same address in both processes. */
const struct source source_settings = {
	.read = read_settings,
	.fields = FIELDS(FIELD(port, pkey), FIELD(port, netdev_mtu),
			 CONSTANT(port, ipoib)),
};
