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
#include "hostio/netlink_abi.h"
#include "hostio/rtnl_guard.h"

/* Older kernels fill in as many statistics as there are by then, whatever was asked. */
#define ROOM_TO_GROW 16384
#define MAX_STATS (1 << 20)

static const struct nla_policy link_policy[] = {
	[ETHTOOL_A_LINKSTATE_EXT_STATE] = { .type = NLA_U8 },
	[ETHTOOL_A_LINKSTATE_EXT_DOWN_CNT] = { .type = NLA_U32 },
};

static const struct nla_policy pause_policy[] = {
	[ETHTOOL_A_PAUSE_STATS] = { .type = NLA_NESTED },
};

static const struct nla_policy pause_stats_policy[] = {
	[ETHTOOL_A_PAUSE_STAT_TX_FRAMES] = { .type = NLA_U64 },
	[ETHTOOL_A_PAUSE_STAT_RX_FRAMES] = { .type = NLA_U64 },
};

static const struct nla_policy fec_policy[] = {
	[ETHTOOL_A_FEC_STATS] = { .type = NLA_NESTED },
};

/* Each has a total and then each lane, or is empty if the driver does not count it. */
static const struct nla_policy fec_stats_policy[] = {
	[ETHTOOL_A_FEC_STAT_CORRECTED] = { .type = NLA_UNSPEC },
	[ETHTOOL_A_FEC_STAT_UNCORR] = { .type = NLA_UNSPEC },
	[ETHTOOL_A_FEC_STAT_CORR_BITS] = { .type = NLA_UNSPEC },
};

static const struct nla_policy dcb_policy[] = {
	[DCB_ATTR_IEEE] = { .type = NLA_NESTED },
};

static const struct nla_policy ieee_policy[] = {
	[DCB_ATTR_IEEE_PFC] = { .minlen = sizeof(struct ieee_pfc) },
};

struct ethtool_query {
	const char *netdev;
	bool (*is_wanted)(const char *name);
	struct reply *reply;
};

static void add_u64(struct reply *reply, struct nlattr *attr, const char *name)
{
	if (attr && nla_len(attr) >= sizeof(uint64_t))
		reply_add(reply, nla_get_u64(attr), "%s", name);
}

static int take_fec(void *reply, struct nlattr **attrs)
{
	struct nlattr *stats[ARRAY_SIZE(fec_stats_policy)];

	if (!parse_nest(stats, attrs[ETHTOOL_A_FEC_STATS], fec_stats_policy))
		return NL_OK;
	add_u64(reply, stats[ETHTOOL_A_FEC_STAT_CORR_BITS],
		"fec.corrected_bits");
	add_u64(reply, stats[ETHTOOL_A_FEC_STAT_CORRECTED],
		"fec.corrected_blocks");
	add_u64(reply, stats[ETHTOOL_A_FEC_STAT_UNCORR],
		"fec.uncorrectable_blocks");
	return NL_OK;
}

static int take_pause(void *reply, struct nlattr **attrs)
{
	struct nlattr *stats[ARRAY_SIZE(pause_stats_policy)];

	if (!parse_nest(stats, attrs[ETHTOOL_A_PAUSE_STATS],
			pause_stats_policy))
		return NL_OK;
	add_u64(reply, stats[ETHTOOL_A_PAUSE_STAT_RX_FRAMES], "pause.rx");
	add_u64(reply, stats[ETHTOOL_A_PAUSE_STAT_TX_FRAMES], "pause.tx");
	return NL_OK;
}

static int take_link(void *reply, struct nlattr **attrs)
{
	struct nlattr *reason = attrs[ETHTOOL_A_LINKSTATE_EXT_STATE];
	struct nlattr *drops = attrs[ETHTOOL_A_LINKSTATE_EXT_DOWN_CNT];

	if (reason)
		reply_add(reply, nla_get_u8(reason), "link.down_reason");
	if (drops)
		reply_add(reply, nla_get_u32(drops), "link.drops");
	return NL_OK;
}

/* What every driver tells under the same names. Each command has its own header. */
static void ask_neutral(const char *netdev, int command, int header_type,
			uint32_t flags, const struct receiver *receiver)
{
	struct nl_msg *msg = generic_begin("ethtool", command, 0);
	struct nlattr *header;

	if (!msg)
		return;
	header = nla_nest_start(msg, header_type | NLA_F_NESTED);
	nla_put_string(msg, ETHTOOL_A_HEADER_DEV_NAME, netdev);
	nla_put_u32(msg, ETHTOOL_A_HEADER_FLAGS, flags);
	nla_nest_end(msg, header);
	generic_run(msg, receiver);
}

static int take_pfc(void *reply, struct nlattr **attrs)
{
	struct nlattr *ieee[ARRAY_SIZE(ieee_policy)];
	struct ieee_pfc pfc;

	if (!parse_nest(ieee, attrs[DCB_ATTR_IEEE], ieee_policy) ||
	    !ieee[DCB_ATTR_IEEE_PFC])
		return NL_OK;
	nla_memcpy(&pfc, ieee[DCB_ATTR_IEEE_PFC], sizeof(pfc));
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
	exchange_run(NETLINK_ROUTE, msg, sizeof(header),
		     RECEIVER(dcb_policy, take_pfc, query->reply));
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
	ask_neutral(query->netdev, ETHTOOL_MSG_FEC_GET, ETHTOOL_A_FEC_HEADER,
		    ETHTOOL_FLAG_STATS, RECEIVER(fec_policy, take_fec, reply));
	ask_neutral(query->netdev, ETHTOOL_MSG_PAUSE_GET,
		    ETHTOOL_A_PAUSE_HEADER, ETHTOOL_FLAG_STATS,
		    RECEIVER(pause_policy, take_pause, reply));
	ask_neutral(query->netdev, ETHTOOL_MSG_LINKSTATE_GET,
		    ETHTOOL_A_LINKSTATE_HEADER, 0,
		    RECEIVER(link_policy, take_link, reply));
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
