// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks a netdev's driver about its link. */
#include <errno.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <linux/dcbnl.h>
#include <linux/ethtool.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>

#include "hostio/ethtool.h"
#include "hostio/exchange.h"
#include "hostio/rtnl_guard.h"

/* From <linux/ethtool_netlink.h>, which older headers lack. */
enum {
	LINKSTATE_GET = 6,
	PAUSE_GET = 21,
	FEC_GET = 29,
	HEADER = 1,
	HEADER_NAME = 2,
	HEADER_FLAGS = 3,
	WITH_STATS = 1 << 2,
};

/* Older kernels fill in as many statistics as there are by then, whatever was asked. */
#define ROOM_TO_GROW 16384
#define MAX_STATS (1 << 20)

static const struct value {
	int command, nest, type;
	const char *name;
} values[] = {
	{ FEC_GET, 5, 4, "fec.corrected_bits" },
	{ FEC_GET, 5, 2, "fec.corrected_blocks" },
	{ FEC_GET, 5, 3, "fec.uncorrectable_blocks" },
	{ PAUSE_GET, 5, 3, "pause.rx" },
	{ PAUSE_GET, 5, 2, "pause.tx" },
	{ LINKSTATE_GET, 0, 5, "link.down_reason" },
	{ LINKSTATE_GET, 0, 7, "link.drops" },
};

struct ethtool_query {
	const char *netdev;
	bool (*is_wanted)(const char *name);
	int command;
	struct reply *reply;
};

static int take_values(void *context, struct nlattr **attrs)
{
	const struct ethtool_query *query = context;

	for (const struct value *value = values;
	     value < values + ARRAY_SIZE(values); value++) {
		struct nlattr *attr =
			value->nest ? nested(attrs[value->nest], value->type) :
				      attrs[value->type];
		int len = attr && value->command == query->command ?
				  nla_len(attr) :
				  0;

		/* FEC has a total, then each lane. */
		if (len)
			reply_add(query->reply,
				  len >= 8 ? nla_get_u64(attr) :
				  len >= 4 ? nla_get_u32(attr) :
					     nla_get_u8(attr),
				  "%s", value->name);
	}
	return NL_OK;
}

static void ask_neutral(struct ethtool_query *query, int command)
{
	struct nl_msg *msg = generic_begin("ethtool", command, 0);
	struct nlattr *header;

	if (!msg)
		return;
	header = nla_nest_start(msg, HEADER | NLA_F_NESTED);
	nla_put_string(msg, HEADER_NAME, query->netdev);
	nla_put_u32(msg, HEADER_FLAGS,
		    command == LINKSTATE_GET ? 0 : WITH_STATS);
	nla_nest_end(msg, header);
	query->command = command;
	generic_run(msg, take_values, query);
}

static int take_pfc(void *reply, struct nlattr **attrs)
{
	struct nlattr *attr = nested(attrs[DCB_ATTR_IEEE], DCB_ATTR_IEEE_PFC);
	struct ieee_pfc pfc;

	if (!attr || nla_memcpy(&pfc, attr, sizeof(pfc)) != sizeof(pfc))
		return NL_OK;
	reply_add(reply, pfc.pfc_en, "pfc.enabled");
	for (int i = 0; i < IEEE_8021QAZ_MAX_TCS; i++) {
		reply_add(reply, pfc.indications[i], "pfc.rx.%d", i);
		reply_add(reply, pfc.requests[i], "pfc.tx.%d", i);
	}
	return NL_OK;
}

static void ask_pfc(const struct ethtool_query *query)
{
	const struct dcbmsg header = { .cmd = DCB_CMD_IEEE_GET };
	struct nl_msg *msg =
		exchange_begin(RTM_GETDCB, 0, &header, sizeof(header));

	nla_put_string(msg, DCB_ATTR_IFNAME, query->netdev);
	exchange_run(NETLINK_ROUTE, msg, sizeof(header), take_pfc,
		     query->reply);
}

static int call(int fd, const char *netdev, void *command)
{
	struct ifreq request = { .ifr_data = command };

	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", netdev);
	return ioctl(fd, SIOCETHTOOL, &request) ? errno : 0;
}

/* Only what is expected is cleared, so that the rest takes up no memory. */
static void *make_room(size_t header, size_t count, size_t size)
{
	void *room =
		xreallocarray(NULL, header + (count + ROOM_TO_GROW) * size, 1);

	return memset(room, 0, header + count * size);
}

/* Returns count, or 0 if the set has changed. The values in wanted are indexes. */
static uint32_t find_wanted(int fd, const struct ethtool_query *query,
			    uint32_t count, struct reply *wanted)
{
	struct ethtool_gstrings *names =
		make_room(sizeof(*names), count, ETH_GSTRING_LEN);

	*names = (struct ethtool_gstrings){ ETHTOOL_GSTRINGS, ETH_SS_STATS,
					    count };
	if (call(fd, query->netdev, names) || names->len != count)
		count = 0;
	for (size_t i = 0; i < count; i++) {
		char name[ETH_GSTRING_LEN + 1] = "";

		memcpy(name, names->data + i * ETH_GSTRING_LEN,
		       ETH_GSTRING_LEN);
		if (query->is_wanted(name))
			reply_add(wanted, i, "%s", name);
	}
	free(names);
	return count;
}

static int ask_driver(int fd, const struct ethtool_query *query)
{
	struct ethtool_drvinfo info = { .cmd = ETHTOOL_GDRVINFO };
	int err = call(fd, query->netdev, &info);
	struct ethtool_stats *stats;
	struct reply wanted = {};

	if (err || !info.n_stats || info.n_stats > MAX_STATS)
		return err == EOPNOTSUPP ? 0 : err;
	if (!find_wanted(fd, query, info.n_stats, &wanted) || !wanted.len)
		return 0;
	stats = make_room(sizeof(*stats), info.n_stats, sizeof(*stats->data));
	*stats = (struct ethtool_stats){ ETHTOOL_GSTATS, info.n_stats };
	err = call(fd, query->netdev, stats);
	if (!err && stats->n_stats == info.n_stats)
		vec_for_each(one, &wanted)
			reply_add(query->reply, stats->data[one->value], "%s",
				  one->name);
	reply_free(&wanted);
	free(stats);
	return err;
}

static void ask_settings(int fd, const struct ethtool_query *query)
{
	struct ethtool_channels channels = { .cmd = ETHTOOL_GCHANNELS };
	struct ethtool_ringparam rings = { .cmd = ETHTOOL_GRINGPARAM };

	if (!call(fd, query->netdev, &channels))
		reply_add(query->reply,
			  (uint64_t)channels.rx_count + channels.tx_count +
				  channels.combined_count,
			  "channels");
	if (call(fd, query->netdev, &rings))
		return;
	reply_add(query->reply, rings.rx_pending, "ring.rx");
	reply_add(query->reply, rings.tx_pending, "ring.tx");
}

static int ask(void *arg, struct reply *reply)
{
	struct ethtool_query *query = arg;
	int fd, err;

	query->reply = reply;
	ask_neutral(query, FEC_GET);
	ask_neutral(query, PAUSE_GET);
	ask_neutral(query, LINKSTATE_GET);
	/* Any socket takes the ioctl, and the recorder's unit allows this kind. */
	fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_GENERIC);
	if (fd < 0)
		return errno;
	err = ask_driver(fd, query);
	ask_settings(fd, query);
	close(fd);
	/* mlx5 answers this from a cache, which only its statistics refresh. */
	ask_pfc(query);
	return err;
}

int ethtool_query(const char *netdev, bool (*is_wanted)(const char *name),
		  uint64_t wait_until, struct reply *reply)
{
	struct ethtool_query query = { .netdev = netdev,
				       .is_wanted = is_wanted };

	return rtnl_guard_get(netdev, "ethtool", wait_until, ask, &query,
			      reply);
}
