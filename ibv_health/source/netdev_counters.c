// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The counters of a port's netdev, under names of our own. */
#include "source/netdev.h"

static const struct {
	const char *name, *file;
	bool is_traffic;
} files[] = {
	{ "netdev_carrier_down_count", "carrier_down_count", false },
	{ "netdev_rx_bytes", "statistics/rx_bytes", true },
	{ "netdev_tx_bytes", "statistics/tx_bytes", true },
};

/* Only a software device sends its traffic through the netdev. */
static bool needs_traffic(const struct read_context *ctx)
{
	vec_for_each(counter, &ctx->port->counters)
		if (counter->info->role == ROLE_RX_BYTES)
			return false;
	return !hostfs_exists(&ctx->dir, "device/driver");
}

static void read_netdev_counters(struct read_context *ctx)
{
	struct port *port = ctx->port;
	bool traffic = port->netdev && ctx->anew && needs_traffic(ctx);

	/* A container may not see it, and a port that is down may not name it. */
	ctx->result = RESULT_NOT_CHECKED;
	for (size_t i = 0; port->netdev && i < ARRAY_SIZE(files); i++) {
		struct counter *counter =
			counters_find(&port->counters, files[i].name);

		if (!counter && ctx->anew &&
		    (traffic || !files[i].is_traffic) &&
		    hostfs_exists(NULL,
				  netdev_path(port->netdev, files[i].file)))
			counter = ctx_add_counter(ctx, files[i].name);
		if (counter && !ctx_reread_counter(ctx, counter))
			ctx_read_counter_from(ctx, counter,
					      netdev_path(port->netdev,
							  files[i].file));
		if (counter && counter->reading.known)
			ctx->result = RESULT_READ;
	}
}

const struct source source_netdev_counters = { .read = read_netdev_counters };
