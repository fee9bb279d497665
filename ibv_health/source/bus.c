// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a device sits on: its bus device, its driver and its kind of function. */
#include "base/text.h"
#include "source/bus.h"
#include "source/netdev.h"
#include "source/uverbs.h"
#include "source/values.h"

static const struct driver *identify(const struct hostdir *dir,
				     const char *bus_driver)
{
	const struct driver *driver = driver_by_bus(bus_driver);
	char value[HOSTFS_VALUE_SIZE];

	if (driver)
		return driver;
	if (hostfs_exists(dir, "parent"))
		return driver_by_name("rxe");
	if (!bus_driver && !hostfs_read(dir, "node_desc", value) &&
	    text_after(value, "Software iWARP"))
		return driver_by_name("siw");
	return NULL;
}

const struct driver *find_driver(const struct hostdir *dir)
{
	char *bus_driver = hostfs_link_name(dir, "device/driver");
	const struct driver *driver = identify(dir, bus_driver);

	free(bus_driver);
	return driver;
}

/* It has no uverbs node, and is named smi* or shares an adapter's function. */
static bool is_smi(const struct read_context *ctx)
{
	const char *name = ctx->device->name;
	bool likely = text_after(name, "smi"), has_node = false;
	struct uverbs_nodes nodes = {};
	struct strings shared = {};
	char *own =
		NULL; /* its directory's name, which a copy may have changed */

	hostfs_list(&ctx->dir, "device/infiniband", &shared);
	if (likely || shared.len > strings_have(&shared, name))
		own = hostfs_link_name(NULL, ctx->dir.path) ?: xstrdup(name);
	if (own)
		uverbs_list(&(struct selection){}, false, &nodes);
	vec_for_each(node, &nodes) {
		has_node |= !strcmp(node->device, name) ||
			    text_equal(node->device, own);
		likely |= strings_have(&shared, node->device);
		fields_clear(uverbs_node_fields, node);
	}
	vec_free(&nodes);
	strings_free(&shared);
	free(own);
	return likely && !has_node;
}

static void read_bus(struct read_context *ctx)
{
	struct device *device = ctx->device;
	struct strings of_parent = {};
	struct stat st;

	if (!hostfs_is_snapshot() && !fstat(ctx->dir.fd, &st))
		device->instance = st.st_ino;
	device->board_id = ctx_read_optional(ctx, "board_id");
	device->parent = hostfs_link_name(&ctx->dir, "device");
	device->driver = hostfs_link_name(&ctx->dir, "device/driver");
	device->family = identify(&ctx->dir, device->driver);
	if (!device->family && !device->driver)
		device->family = driver_by_device(device->name);
	device->is_smi = is_smi(ctx);
	/* A sub-function is to us as a VF is. */
	device->is_vf = hostfs_exists(&ctx->dir, "device/physfn") ||
			hostfs_exists(&ctx->dir, "device/sfnum");
	if (device->is_vf &&
	    hostfs_list(&ctx->dir, "device/physfn/infiniband", &of_parent))
		hostfs_list(&ctx->dir, "device/../infiniband", &of_parent);
	device->sees_parent = of_parent.len;
	strings_free(&of_parent);
}

/* A software device has none of its own, but its netdev may. */
static void read_function(struct read_context *ctx)
{
	struct device *device = ctx->device;
	const char *netdev =
		device->ports.len ? device->ports.at->netdev : NULL;

	if (device->driver || !netdev)
		device->function = hostfs_real_path(
			format_path("%s/device", ctx->dir.path));
	else
		device->function =
			hostfs_real_path(netdev_path(netdev, "device"));
	if (device->function)
		device->iommu = hostfs_read_string(
			NULL,
			format_path("%s/iommu_group/type", device->function));
}

const struct source source_function = {
	.read = read_function,
	.fields = FIELDS(FIELD(device, function), FIELD(device, iommu)),
};

static const struct field bus_fields[] = {
	FIELD(device, board_id, .key = "board_id"),
	FIELD(device, driver, .key = "driver"),
	FIELD(device, parent, .key = "bus_address"),
	CONSTANT(device, family),
	FIELD(device, instance),
	FIELD(device, is_smi),
	FIELD(device, is_vf),
	FIELD(device, sees_parent),
	{},
};

const struct source source_bus = { .read = read_bus, .fields = bus_fields };
