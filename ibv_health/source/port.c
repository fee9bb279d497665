// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A port's link and addresses, from sysfs. Each file is a driver query. */
#include "model/names.h"
#include "model/sample.h"
#include "source/read_context.h"
#include "source/values.h"

static void read_link(struct read_context *ctx)
{
	struct port *port = ctx->port;
	const struct link before = { port->state, port->phys_state,
				     port->rate_mbps, port->lanes };
	char value[HOSTFS_VALUE_SIZE];
	struct number state = ctx_read_number(ctx, "state", value_code);

	/* A link changes its rate only by dropping, which is counted. */
	if (ctx_spares(ctx) && state.known &&
	    number_same(state, before.state) && before.phys_state.known &&
	    before.rate_mbps.known)
		return;
	fields_clear(source_link.fields, port);
	port->state = state;
	port->phys_state = ctx_read_number(ctx, "phys_state", value_code);
	if (ctx_read_value(ctx, "rate", value) && !value_rate(value, port))
		ctx_bad_value(ctx, "rate", value);
	ctx->changed = !link_same(
		&before, &(struct link){ port->state, port->phys_state,
					 port->rate_mbps, port->lanes });
}

static const struct field link_fields[] = {
	FIELD(port, state, .key = "state", .word = state_name,
	      .metric = "port_state",
	      .help = "1 Down, 2 Initializing, 3 Armed, 4 Active."),
	FIELD(port, phys_state, .key = "phys_state", .word = phys_state_name,
	      .metric = "port_physical_state",
	      .help = "2 Polling, 3 Disabled, 5 LinkUp, as in PortInfo."),
	FIELD(port, rate_mbps, .key = "rate_mbps",
	      .metric = "port_rate_bytes_per_second",
	      .help = "The rate of the link.", .scale = 1000000 / 8),
	FIELD(port, lanes, .key = "lanes", .metric = "port_lanes",
	      .help = "The width of the link."),
	FIELD(port, speed, .key = "speed"),
	{},
};

const struct source source_link = { .read = read_link, .fields = link_fields };

static void read_link_layer(struct read_context *ctx)
{
	char value[HOSTFS_VALUE_SIZE];

	if (!ctx_read_value(ctx, "link_layer", value))
		return;
	if (*value)
		ctx->port->link_layer = xstrdup(value);
	else
		ctx_bad_value(ctx, "link_layer", value);
}

const struct source source_link_layer = {
	.read = read_link_layer,
	.fields = FIELDS(FIELD(port, link_layer, .key = "link_layer")),
};

static void read_addresses(struct read_context *ctx)
{
	struct port *port = ctx->port;

	port->lid = ctx_read_number(ctx, "lid", value_u32);
	port->lmc = ctx_read_number(ctx, "lid_mask_count", value_u32);
	port->sm_lid = ctx_read_number(ctx, "sm_lid", value_u32);
	port->cap_mask = ctx_read_number(ctx, "cap_mask", value_u32);
	port->guid = ctx_read_number(ctx, "gids/0", value_gid_guid);
}

static const struct field address_fields[] = {
	FIELD(port, lid, .key = "lid"),
	FIELD(port, lmc, .key = "lmc"),
	FIELD(port, sm_lid, .key = "sm_lid"),
	FIELD(port, cap_mask, .key = "cap_mask", .hex_digits = 8),
	FIELD(port, guid, .key = "port_guid", .hex_digits = 16),
	{},
};

const struct source source_addresses = { .read = read_addresses,
					 .fields = address_fields };
