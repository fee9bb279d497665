// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What an open device says: whether it opens, and its ports as verbs sees them. */
#include "hostio/verbs.h"
#include "source/read_context.h"

static void read_open(struct read_context *ctx)
{
	struct device *device = ctx->device;
	struct reply *reply = &ctx->verbs;
	uint64_t outcome;

	reply_free(reply);
	if (verbs_query(&ctx->dir, device, ctx->wanted, reply))
		ctx->result = RESULT_NOT_CHECKED;
	outcome = reply_find(reply, "outcome").value;
	device->verbs = outcome <= VERBS_NO_LIBRARY ? outcome : VERBS_NOT_TRIED;
	device->verbs_errno = reply_find(reply, "errno").value;
	device->context_refused = reply_find(reply, "context_refused").value;
}

const struct source source_open = {
	.read = read_open,
	.fields = FIELDS(FIELD(device, verbs), FIELD(device, verbs_errno),
			 FIELD(device, context_refused)),
};

static struct number answer(const struct read_context *ctx, const char *name)
{
	return reply_find(&ctx->verbs, "%u.%s", ctx->port->num, name);
}

/* One query gives a consistent link, which several files of sysfs do not. */
static void read_health(struct read_context *ctx)
{
	struct number state = answer(ctx, "state");
	struct number rate = answer(ctx, "rate_mbps");
	struct number lanes = answer(ctx, "lanes");
	struct number has_lid = answer(ctx, "has_lid");
	struct port *port = ctx->port;

	if (!state.known) {
		ctx->result = RESULT_NOT_CHECKED;
		return;
	}
	port->state = state;
	port->phys_state = answer(ctx, "phys_state");
	port->mtu_bytes = number_if_nonzero(answer(ctx, "mtu_bytes").value);
	/* The LID from sysfs is older, and may predate the port's activation. */
	if (number_is(has_lid, false))
		port->lid = number_of(0);
	else if (has_lid.known && number_is(port->lid, 0))
		port->lid = NUMBER_UNKNOWN;
	/* Without active_speed_ex, verbs caps the speed that sysfs shows. */
	if (!rate.value || (number_same(port->lanes, lanes) &&
			    port->rate_mbps.value >= rate.value))
		return;
	port->rate_mbps = rate;
	port->lanes = lanes;
	xreplace(&port->speed, NULL);
}

static const struct field health_fields[] = {
	FIELD(port, mtu_bytes, .key = "mtu_bytes", .metric = "port_mtu_bytes",
	      .help = "The active MTU."),
	FIELD(port, state),
	FIELD(port, phys_state),
	FIELD(port, rate_mbps),
	FIELD(port, lanes),
	FIELD(port, speed),
	FIELD(port, lid),
	{},
};

const struct source source_health = { .read = read_health,
				      .fields = health_fields };

static void read_speed(struct read_context *ctx)
{
	ctx->port->effective_mbps = answer(ctx, "effective_mbps");
	if (!ctx->port->effective_mbps.known)
		ctx->result = RESULT_NOT_CHECKED;
}

const struct source source_speed = {
	.read = read_speed,
	.fields = FIELDS(FIELD(port, effective_mbps, .key = "effective_mbps")),
};
