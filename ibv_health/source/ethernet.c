// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a port's netdevs count beneath RDMA, under neutral names. */
#include <errno.h>

#include "base/parse.h"
#include "hostio/ethtool.h"
#include "model/names.h"
#include "source/netdev.h"

#define PRIORITIES 8

/*
 * Our name, then the kernel's neutral one, then mlx5's, bnxt_en's and ice's. The
 * first that is there counts. "a+b" is a sum, "@" rx or tx, and "#" a priority.
 */
static const struct statistic {
	const char *ours, *theirs;
} statistics[] = {
	{ "@_pause_frames",
	  "pause.@ @_pause_ctrl_phy @_pause_frames link_xoff_@.nic" },
	{ "@_pause_us", "@_global_pause_duration" },
	{ "@_prio#_pause_frames",
	  "pfc.@.# @_prio#_pause @_pfc_ena_frames_pri# @_priority_#_xoff.nic" },
	{ "@_prio#_pause_us", "@_prio#_pause_duration pfc_pri#_@_duration_us" },
	{ "pause_storms",
	  "tx_pause_storm_warning_events+tx_pause_storm_error_events continuous_pause_events+continuous_roce_pause_events" },
	{ "rx_discards", "rx_discards_phy rx_stat_discard rx_dropped.nic" },
	{ "rx_frames",
	  "rx_packets_phy rx_total_frames rx_unicast.nic+rx_multicast.nic+rx_broadcast.nic" },
	{ "rx_crc_errors",
	  "rx_crc_errors_phy rx_fcs_err_frames rx_crc_errors.nic" },
	{ "fec_corrected_bits",
	  "fec.corrected_bits rx_corrected_bits_phy rx_corrected_bits" },
	{ "fec_corrected_blocks",
	  "fec.corrected_blocks rx_fec_corrected_blocks" },
	{ "fec_uncorrectable",
	  "fec.uncorrectable_blocks rx_fec_uncorrectable_blocks" },
	{ "symbol_errors", "rx_pcs_symbol_err_phy rx_pcs_symbol_err" },
	{ "phy_drops", "link.drops link_down_events_phy link_down_events" },
	{ "module_unplugs", "module_unplug" },
	{ "module_faults",
	  "module_high_temp+module_bus_stuck+module_bad_shorted" },
};

/* Whether the name is the len bytes of the pattern; "@" and "#" take any value if 0. */
static bool fits(const char *pattern, size_t len, const char *name, char way,
		 char priority)
{
	for (const char *end = pattern + len; pattern < end;
	     pattern++, name++) {
		if (*pattern == '@') {
			if ((way ? *name != way :
				   *name != 'r' && *name != 't') ||
			    *++name != 'x')
				return false;
		} else if (*pattern == '#') {
			if (priority ? *name != priority :
				       *name < '0' || *name > '7')
				return false;
		} else if (*pattern != *name) {
			return false;
		}
	}
	return !*name;
}

static bool is_known(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(statistics); i++)
		for (const char *at = statistics[i].theirs; *at; at += !!*at) {
			size_t len = strcspn(at, " +");

			if (fits(at, len, name, 0, 0))
				return true;
			at += len;
		}
	return false;
}

static struct number look_up(const struct reply *reply, const char *names,
			     char way, char priority)
{
	struct number sum = NUMBER_UNKNOWN;

	for (const char *at = names; *at; at += !!*at) {
		size_t len = strcspn(at, " +");

		vec_for_each(one, reply)
			if (fits(at, len, one->name, way, priority))
				sum = number_of(sum.value + one->value);
		at += len;
		if (sum.known && *at != '+')
			break;
	}
	return sum;
}

struct link_reading {
	struct read_context *ctx;
	const char *prefix;
	struct reply reply;
};

static void put(const struct link_reading *link, const char *ours, char way,
		char priority, struct number reading)
{
	char name[2 * FORMAT_SIZE], *end = name;

	for (; *ours; ours++) {
		*end++ = (char)(*ours == '@' ? way :
				*ours == '#' ? priority :
					       *ours);
		if (*ours == '@')
			*end++ = 'x';
	}
	*end = '\0';
	if (reading.known)
		ctx_put_counter(link->ctx,
				format_path("%snetdev_%s", link->prefix, name),
				reading);
}

/* Some drivers count all eight priorities, of which one or two have flow control. */
static void put_statistic(const struct link_reading *link,
			  const struct statistic *statistic,
			  struct number pfc_mask)
{
	int priorities = strchr(statistic->ours, '#') ? PRIORITIES : 1;

	for (const char *way = strchr(statistic->ours, '@') ? "rt" : "r"; *way;
	     way++) {
		for (int i = 0; i < priorities; i++) {
			struct number reading =
				look_up(&link->reply, statistic->theirs, *way,
					(char)('0' + i));

			if (priorities == 1 || reading.value ||
			    !pfc_mask.known || (pfc_mask.value >> i & 1))
				put(link, statistic->ours, *way,
				    (char)('0' + i), reading);
		}
	}
}

static struct number count_timeouts(const char *netdev)
{
	struct hostdir queues = { -1, netdev_path(netdev, "queues") };
	struct number sum = NUMBER_UNKNOWN;
	struct strings names = {};

	hostfs_list_matching(NULL, queues.path, "tx-*", &names);
	vec_for_each(name, &names) {
		struct number count = read_number(
			&queues, format_path("%s/tx_timeout", *name));

		sum = (struct number){ count.known &&
					       (sum.known || name == names.at),
				       sum.value + count.value };
	}
	strings_free(&names);
	return sum.known ? sum : NUMBER_UNKNOWN;
}

static const struct counter *find_put(const struct link_reading *link,
				      const char *name)
{
	return counters_find(ctx_counters(link->ctx),
			     format_path("%s%s", link->prefix, name));
}

/* Discards are a share of the frames, which a VF's driver does not count. */
static void put_own_frames(const struct link_reading *link, const char *netdev)
{
	const struct counter *frames = find_put(link, NETDEV_FRAMES);

	if (find_put(link, NETDEV_DISCARDS) &&
	    !(frames && frames->reading.value))
		put(link, "rx_frames", 0, 0,
		    read_number(NULL,
				netdev_path(netdev, "statistics/rx_packets")));
}

/* Without a PHY's count, only these tell a reconfiguration from a drop. */
static void put_settings(const struct link_reading *link, const char *netdev)
{
	static const struct statistic settings[] = {
		{ "setting_channels", "channels" },
		{ "setting_@_ring", "ring.@" },
	};
	const struct read_context *ctx = link->ctx;

	if (port_is_infiniband(ctx->port) ||
	    (port_has_netdev_phy(ctx->device, ctx->port) &&
	     find_put(link, PHY_DROPS)))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		put_statistic(link, &settings[i], NUMBER_UNKNOWN);
	/* An MTU alone would tell doctor that the driver's counters were checked. */
	if (find_put(link, NETDEV_SETTING "channels") ||
	    find_put(link, NETDEV_SETTING "rx_ring"))
		put(link, "setting_mtu", 0, 0,
		    read_number(NULL, netdev_path(netdev, "mtu")));
}

/* Returns 0 if its driver could be asked, or has nothing to say. */
static int read_link(struct read_context *ctx, const char *netdev,
		     const char *prefix)
{
	struct link_reading link = { ctx, prefix, {} };
	struct port *port = ctx->port;
	int err;

	if (!hostfs_exists(NULL, format_path(SYS_CLASS_NET "/%s", netdev)))
		return 0;
	put(&link, "tx_timeouts", 0, 0, count_timeouts(netdev));
	err = ethtool_query(netdev, is_known, ctx->wait_until, &link.reply);
	if (err && err != ENOENT)
		return err == ENODEV ? 0 : err;
	/* The driver's own count, if it has one, replaces this. */
	put(&link, "rx_crc_errors", 0, 0,
	    read_number(NULL, netdev_path(netdev, "statistics/rx_crc_errors")));
	port->pfc_mask = reply_find(&link.reply, "pfc.enabled");
	if (!port->down_reason.known)
		port->down_reason = reply_find(&link.reply, "link.down_reason");
	for (size_t i = 0; link.reply.len && i < ARRAY_SIZE(statistics); i++)
		put_statistic(&link, &statistics[i], port->pfc_mask);
	put_own_frames(&link, netdev);
	put_settings(&link, netdev);
	reply_free(&link.reply);
	return 0;
}

static void read_ethernet(struct read_context *ctx)
{
	struct port *port = ctx->port;
	char *ipoib;
	int err = 0;

	ctx_begin_counters(ctx);
	if (port_role(port) != PORT_NETWORK)
		return;
	vec_for_each(member, &port->members)
		err = read_link(ctx, member->netdev, format_path(MEMBER_COUNTER "%s:", member->netdev)) ?:
			      err;
	if (port->netdev && !port->bond && !netdev_is_namesake(ctx))
		err = read_link(ctx, port->netdev, "");
	ipoib = port_is_infiniband(port) ? netdev_find_ipoib(ctx) : NULL;
	if (ipoib)
		err = read_link(ctx, ipoib, "");
	free(ipoib);
	if (err)
		ctx->result = err == EBUSY ? RESULT_BUSY : RESULT_FAILED;
}

const struct source source_ethernet = {
	.read = read_ethernet,
	.fields = FIELDS(FIELD(port, down_reason, .key = "link_down_reason",
			       .word = down_reason_name),
			 FIELD(port, pfc_mask, .key = "pfc_mask")),
};
