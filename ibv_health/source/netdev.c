// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The netdev of a port, and its rate where that is truer than the kernel's. */
#include <net/if_arp.h>

#include "base/text.h"
#include "source/netdev.h"

bool netdev_name_is_valid(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/');
}

/* An unknown speed reads as -1, or on old kernels as that in 16 or 32 bits. */
struct number netdev_speed(const char *netdev)
{
	uint64_t mbps = read_number(NULL, netdev_path(netdev, "speed")).value;

	return number_if_nonzero(
		mbps == UINT16_MAX || mbps >= UINT32_MAX ? 0 : mbps);
}

/* The GID names the netdev, but goes away while that is down. */
static void read_netdev(struct read_context *ctx)
{
	char path[CTX_PATH_SIZE], *name;
	struct strings names = {};

	if (!text_equal(ctx->port->link_layer, LINK_LAYER_ETHERNET))
		return;
	name = hostfs_read_string(&ctx->dir,
				  ctx_path(ctx, "gid_attrs/ndevs/0", path));
	if (!name)
		name = hostfs_read_string(&ctx->dir, "parent"); /* rxe */
	if (!name && number_is(ctx->device->port_count, 1) &&
	    !hostfs_list(&ctx->dir, "device/net", &names) && names.len == 1)
		name = xstrdup(names.at[0]);
	strings_free(&names);
	if (name && !netdev_name_is_valid(name))
		xreplace(&name, NULL);
	ctx->port->netdev = name;
}

const struct source source_netdev = {
	.read = read_netdev,
	.fields = FIELDS(FIELD(port, netdev, .key = "netdev")),
};

/* The one that the driver made for the port, not a child for another P_Key. */
static bool is_ipoib_of(const struct hostdir *dir, const struct port *port)
{
	return number_is(read_number(dir, "type"), ARPHRD_INFINIBAND) &&
	       read_number(dir, "dev_port").value + 1 == port->num &&
	       !hostfs_exists(dir, "parent");
}

char *netdev_find_ipoib(const struct read_context *ctx)
{
	struct strings names = {};
	char *found = NULL;

	hostfs_list(&ctx->dir, "device/net", &names);
	vec_for_each(name, &names)
		if (is_ipoib_of(
			    &(struct hostdir){
				    -1, format_path("%s/device/net/%s",
						    ctx->dir.path, *name) },
			    ctx->port))
			xreplace(&found, *name);
	strings_free(&names);
	return found;
}

bool netdev_is_namesake(const struct read_context *ctx)
{
	char *target = hostfs_link_target(NULL, format_path(SYS_CLASS_NET "/%s",
							    ctx->port->netdev));
	bool namesake =
		ctx->device->driver && target && strstr(target, "/virtual/");

	free(target);
	return namesake;
}

static void read_rate(struct read_context *ctx)
{
	const struct driver *family = ctx->device->family;
	struct port *port = ctx->port;

	ctx->result = RESULT_NOT_CHECKED;
	if (port->netdev && !port->bond && family && family->derives_rate &&
	    !netdev_is_namesake(ctx))
		port->netdev_mbps = netdev_speed(port->netdev);
}

static void relate_rates(struct host *host)
{
	vec_for_each(device, &host->devices) {
		vec_for_each(port, &device->ports) {
			struct number mbps = port->bond ? port->bond_mbps :
							  port->netdev_mbps;

			if (!mbps.known || !port_is_up(port) ||
			    number_same(mbps, port->rate_mbps))
				continue;
			port->rate_mbps = mbps;
			xreplace(&port->speed, NULL);
		}
	}
}

const struct source source_rate = {
	.read = read_rate,
	.fields = FIELDS(FIELD(port, netdev_mbps)),
	.relate = relate_rates,
};
