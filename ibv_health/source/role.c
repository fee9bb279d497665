// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The role of each port, from what any user can read. */
#include "base/text.h"
#include "model/names.h"
#include "source/read_context.h"
#include "source/values.h"

/* In switchdev mode, or with RoCE switched off, a port has neither capabilities nor a GID table. */
static bool is_bare(const struct read_context *ctx, uint32_t port)
{
	return !hostfs_exists(&ctx->dir,
			      format_path("ports/%u/gids/0", port)) &&
	       number_is(read_number(&ctx->dir,
				     format_path("ports/%u/cap_mask", port)),
			 0);
}

/* The uplink is the last port, unless the first one does RoCE. */
static bool is_representor(const struct read_context *ctx)
{
	uint64_t last = ctx->device->port_count.value;
	uint32_t num = ctx->port->num;

	return last > 1 &&
	       text_equal(ctx->port->link_layer, LINK_LAYER_ETHERNET) &&
	       is_bare(ctx, num) && (num < last || !is_bare(ctx, 1));
}

/* VFs also take the functions beside an adapter's own. */
static bool shares_slot_as_bridge(const char *address)
{
	int slot = address ? (int)strcspn(address, ".") : 0;

	for (int i = BRIDGE_FUNCTIONS; slot && i--;) {
		char *function = format_path(SYS_PCI_DEVICES "/%.*s.%d", slot,
					     address, i);

		if (!hostfs_exists(NULL, function) ||
		    hostfs_exists(NULL, format_path("%s/physfn", function)))
			return false;
	}
	return slot;
}

/* A virtual machine may be given the functions at any addresses. */
static bool shares_guid_as_bridge(const struct read_context *ctx)
{
	char *own = hostfs_read_string(&ctx->dir, "sys_image_guid");
	char value[HOSTFS_VALUE_SIZE];
	struct strings names = {};
	uint64_t functions = 0, caps = 0;

	if (own && value_guid(own).value)
		hostfs_list(NULL, SYS_CLASS_INFINIBAND, &names);
	vec_for_each(name, &names) {
		struct hostdir dir = {
			-1, format_path(SYS_CLASS_INFINIBAND "/%s", *name)
		};

		if (hostfs_read(&dir, "sys_image_guid", value) ||
		    !text_equal(value, own) ||
		    hostfs_read(&dir, "hca_type", value) ||
		    strcmp(value, BRIDGE_TYPE))
			continue;
		functions++;
		caps |= read_number(&dir, "ports/1/cap_mask").value;
	}
	strings_free(&names);
	free(own);
	return functions == BRIDGE_FUNCTIONS && (caps & CAP_SM_DISABLED);
}

static bool is_bridge(const struct read_context *ctx)
{
	char type[HOSTFS_VALUE_SIZE];

	if (!port_is_infiniband(ctx->port) ||
	    hostfs_read(&ctx->dir, "hca_type", type) ||
	    strcmp(type, BRIDGE_TYPE))
		return false;
	return shares_slot_as_bridge(ctx->device->parent) ||
	       (number_is(ctx->port->rate_mbps, BRIDGE_MBPS) &&
		shares_guid_as_bridge(ctx));
}

static void read_role(struct read_context *ctx)
{
	const struct device *device = ctx->device;
	enum port_role role = role_of_function(device);
	struct port *port = ctx->port;

	if (role == PORT_NETWORK && is_representor(ctx))
		role = PORT_REPRESENTOR;
	else if (role == PORT_NETWORK && is_bridge(ctx))
		role = PORT_MANAGEMENT;
	port->own_role = number_of(
		role_unless_named(ctx->selection, device, port, role));
	port->is_named =
		selection_names(ctx->selection, device->name, port->num, true);
	port->lacks_roce = number_is(device->port_count, 1) &&
			   port_is_roce(device, port) &&
			   is_bare(ctx, port->num);
}

static bool is_foreign(const struct host *host, const struct device *device)
{
	return host->has_some_nodes && device->uverbs && !device->has_node;
}

/* A pod may be shown or given its VFs alone. Then they are its network. */
static void relate_roles(struct host *host)
{
	bool only_vfs = true;

	vec_for_each(device, &host->devices)
		if (!is_foreign(host, device))
			only_vfs &= device->is_vf && (!device->sees_parent ||
						      host->has_some_nodes);
	vec_for_each(device, &host->devices) {
		vec_for_each(port, &device->ports) {
			port->role =
				port->own_role.known ?
					port->own_role :
					number_of(role_of_function(device));
			if (is_foreign(host, device) && !port->is_named)
				port->role = number_of(PORT_FOREIGN);
			else if (only_vfs)
				port->role = number_of(PORT_NETWORK);
		}
	}
}

const struct source source_role = {
	.read = read_role,
	.fields = FIELDS(FIELD(port, role, .key = "role", .word = role_name),
			 FIELD(port, own_role), FIELD(port, is_named),
			 FIELD(port, lacks_roce)),
	.relate = relate_roles,
};
