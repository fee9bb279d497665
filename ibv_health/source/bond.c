// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A port that is a bond: its members, and the rate that they add up to. */
#include "base/text.h"
#include "model/names.h"
#include "source/netdev.h"
#include "source/values.h"

static bool is_bond(const char *netdev)
{
	return hostfs_exists(NULL, netdev_path(netdev, "bonding"));
}

/* The adapters of a bond that the hardware does not join each keep their own port. */
static bool is_foreign(const struct device *device, const char *member)
{
	char *driver =
		hostfs_link_name(NULL, netdev_path(member, "device/driver"));
	bool foreign =
		driver && device->driver && strcmp(driver, device->driver);
	struct strings devices = {};

	hostfs_list(NULL, netdev_path(member, "device/infiniband"), &devices);
	foreign |= devices.len && !strings_have(&devices, device->name);
	strings_free(&devices);
	free(driver);
	return foreign && device->driver;
}

static void find_bond(struct read_context *ctx)
{
	struct port *port = ctx->port;
	char value[HOSTFS_VALUE_SIZE], *rest = value;
	struct strings names = {};
	bool foreign = false;
	char *bond;

	fields_clear(source_bond.fields, port);
	/* Without its GIDs, an adapter's port is known by its own function's netdev. */
	bond = is_bond(port->netdev) ?
		       xstrdup(port->netdev) :
	       ctx->device->driver ?
		       hostfs_link_name(NULL,
					netdev_path(port->netdev, "master")) :
		       NULL;
	if (!bond ||
	    hostfs_read(NULL, netdev_path(bond, "bonding/slaves"), value)) {
		free(bond);
		return;
	}
	for (char *name; (name = strsep(&rest, " "));) {
		if (!netdev_name_is_valid(name))
			continue;
		foreign |= is_foreign(ctx->device, name);
		strings_add(&names, xstrdup(name));
	}
	strings_sort(&names);
	if (!foreign) {
		port->bond = xstrdup(bond);
		if (!hostfs_read(NULL, netdev_path(bond, "bonding/mode"),
				 value))
			port->bond_mode = xstrndup(value, strcspn(value, " "));
		port->bond_watches =
			read_number(NULL, netdev_path(bond, "bonding/miimon"))
				.value;
		vec_for_each(name, &names)
			*vec_push(&port->members) = (struct bond_member){
				.netdev = xstrdup(*name),
				.function = hostfs_link_name(
					NULL, netdev_path(*name, "device"))
			};
	}
	strings_free(&names);
	free(bond);
}

static struct number read_state(struct read_context *ctx, const char *member,
				bool has_carrier, struct number aggregator)
{
	char value[HOSTFS_VALUE_SIZE];
	bool lacp = text_equal(ctx->port->bond_mode, "802.3ad");
	struct number own;

	if (!ctx_read_value(ctx,
			    netdev_path(member, "bonding_slave/mii_status"),
			    value))
		return NUMBER_UNKNOWN;
	/* Without link monitoring, the bond calls every member up. */
	if (strcmp(value, "up") || !has_carrier)
		return number_of(MEMBER_DOWN);
	own = aggregator.known ?
		      ctx_read_counter(
			      ctx,
			      netdev_path(member,
					  "bonding_slave/ad_aggregator_id")) :
		      NUMBER_UNKNOWN;
	if (own.known && own.value != aggregator.value)
		return number_of(MEMBER_OUTSIDE);
	if (!lacp && !text_equal(ctx->port->bond_mode, "active-backup"))
		return number_of(MEMBER_ACTIVE);
	/* Under LACP nothing waits as a backup: the member is not distributing. */
	if (ctx_read_value(ctx, netdev_path(member, "bonding_slave/state"),
			   value) &&
	    !strcmp(value, "backup"))
		return number_of(lacp ? MEMBER_OUT_OF_SYNC : MEMBER_BACKUP);
	return number_of(MEMBER_ACTIVE);
}

static void put_counter(struct read_context *ctx, const char *what,
			const char *member, struct number reading)
{
	ctx_put_counter(ctx, format_path(MEMBER_COUNTER "%s:%s", member, what),
			reading);
}

/*
 * Reading the carrier takes the kernel's network lock, and its counts do not. It
 * is read only if the bond does not watch it, and then when a count has moved.
 */
static bool has_carrier(struct read_context *ctx, struct bond_member *member,
			struct number downs)
{
	struct number changes = downs;

	if (ctx->port->bond_watches)
		return true;
	changes.value += ctx_read_counter(ctx, netdev_path(member->netdev,
							   "carrier_up_count"))
				 .value;
	if (!changes.known || !number_same(changes, member->carrier_changes))
		member->carrier = read_number(NULL, netdev_path(member->netdev,
								"carrier"));
	member->carrier_changes = changes;
	return !number_is(member->carrier, 0);
}

static void read_member(struct read_context *ctx, struct bond_member *member,
			struct number aggregator)
{
	const char *name = member->netdev;
	/* The first sees short drops, and the second those that the ARP monitor finds. */
	struct number carrier =
		ctx_read_counter(ctx, netdev_path(name, "carrier_down_count"));
	struct number failures = ctx_read_counter(
		ctx, netdev_path(name, "bonding_slave/link_failure_count"));
	struct number state = read_state(
		ctx, name, has_carrier(ctx, member, carrier), aggregator);

	if (!number_same(state, member->state))
		member->rate_mbps = netdev_speed(name);
	member->state = state;
	member->working = state.known ?
				  number_of(state.value <= MEMBER_BACKUP) :
				  NUMBER_UNKNOWN;
	member->drops = carrier.known && carrier.value >= failures.value ?
				carrier :
				failures;
	put_counter(ctx, "working", name, member->working);
	put_counter(ctx, "drops", name, member->drops);
}

static void read_bond(struct read_context *ctx)
{
	struct number aggregator = NUMBER_UNKNOWN, sum = number_of(0);
	struct port *port = ctx->port;

	/* Its list of members and their speeds take the kernel's network lock. */
	if (port->netdev && ctx->slowly)
		find_bond(ctx);
	ctx_begin_counters(ctx);
	if (!port->bond)
		return;
	if (text_equal(port->bond_mode, "802.3ad"))
		aggregator = ctx_read_counter(
			ctx, netdev_path(port->bond, "bonding/ad_aggregator"));
	vec_for_each(member, &port->members) {
		read_member(ctx, member, aggregator);
		sum.known &= member->state.known;
		if (number_is(member->state, MEMBER_ACTIVE)) {
			sum.known &= member->rate_mbps.known;
			sum.value += member->rate_mbps.value;
		}
	}
	port->bond_mbps = number_if_nonzero(sum.known ? sum.value : 0);
}

static const struct field member_fields[] = {
	FIELD(bond_member, netdev, .key = "netdev"),
	FIELD(bond_member, state, .key = "state", .word = member_state_name),
	FIELD(bond_member, working, .metric = "bond_member_up",
	      .help = "Whether a member of a bond is active or a backup."),
	FIELD(bond_member, rate_mbps, .key = "rate_mbps",
	      .metric = "bond_member_rate_bytes_per_second",
	      .help = "The rate of a member of a bond.", .scale = 1000000 / 8),
	FIELD(bond_member, drops, .key = "drops"),
	FIELD(bond_member, function),
	FIELD(bond_member, carrier),
	FIELD(bond_member, carrier_changes),
	{},
};

static const struct field bond_fields[] = {
	FIELD(port, bond, .key = "bond"),
	FIELD(port, bond_mode, .key = "bond_mode"),
	FIELD(port, bond_mbps),
	FIELD(port, bond_watches),
	LIST(port, members, member_fields, .key = "bond_members"),
	{},
};

const struct source source_bond = { .read = read_bond, .fields = bond_fields };
