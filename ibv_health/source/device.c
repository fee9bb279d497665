// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A device's own attributes in sysfs, and the list of its ports. */
#include "model/names.h"
#include "source/read_context.h"
#include "source/values.h"

static void read_node_type(struct read_context *ctx)
{
	ctx->device->node_type = ctx_read_number(ctx, "node_type", value_code);
}

const struct source source_node_type = {
	.read = read_node_type,
	.fields = FIELDS(FIELD(device, node_type, .key = "node_type",
			       .word = node_type_name)),
};

static void read_identity(struct read_context *ctx)
{
	struct device *device = ctx->device;

	device->type = ctx_read_optional(ctx, "hca_type");
	device->firmware = ctx_read_optional(ctx, "fw_ver");
	device->hardware = ctx_read_optional(ctx, "hw_rev");
	device->node_guid = ctx_read_number(ctx, "node_guid", value_guid);
	device->system_guid =
		ctx_read_number(ctx, "sys_image_guid", value_guid);
}

static const struct field identity_fields[] = {
	FIELD(device, type, .key = "type"),
	FIELD(device, firmware, .key = "firmware"),
	FIELD(device, hardware, .key = "hardware"),
	FIELD(device, node_guid, .key = "node_guid", .hex_digits = 16),
	FIELD(device, system_guid, .key = "system_image_guid",
	      .hex_digits = 16),
	{},
};

const struct source source_identity = { .read = read_identity,
					.fields = identity_fields };

static int compare_ports(const void *a, const void *b)
{
	const struct port *x = a, *y = b;

	return ORDER(x->num, y->num);
}

static void read_ports(struct read_context *ctx)
{
	struct device *device = ctx->device;
	struct strings names = {};
	int err = ctx_list(ctx, "ports", &names);

	if (err)
		ctx_problem(ctx, "ports", strerror(err));
	else
		device->port_count = number_of(0);
	vec_for_each(name, &names) {
		struct number num = value_u32(*name);

		if (!num.known || (**name == '0' && (*name)[1]))
			continue;
		if (num.value > device->port_count.value)
			device->port_count = num;
		if (selection_has_port(ctx->selection, device->name, num.value))
			vec_push(&device->ports)->num = num.value;
	}
	vec_sort(&device->ports, compare_ports);
	strings_free(&names);
}

const struct source source_ports = {
	.read = read_ports,
	.fields = FIELDS(FIELD(device, port_count, .key = "port_count"),
			 LIST(device, ports, FIELDS(FIELD(port, num)))),
};
