// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The counter catalogue, and the arithmetic of readings. */
#include <fnmatch.h>

#include "model/counter.h"

#define ERROR(name, grade, bits)                             \
	{                                                    \
		name, grade, bits, UNIT_EVENTS, 1, ROLE_NONE \
	}
#define BYTES(name, bits, scale, role)                          \
	{                                                       \
		name, GRADE_NONE, bits, UNIT_BYTES, scale, role \
	}
#define PACKETS(name, bits, role)                             \
	{                                                     \
		name, GRADE_NONE, bits, UNIT_PACKETS, 1, role \
	}

/*
 * Counters that any user can raise, such as EFA's *_err for allocations and
 * the *_cqe_error and flush counters, are left out so that nothing grades them.
 * For one role, an earlier row is the better source.
 */
static const struct counter_info catalogue[] = {
	/* InfiniBand's performance management agent */
	ERROR("local_link_integrity_errors", GRADE_FATAL, 4),
	ERROR("excessive_buffer_overrun_errors", GRADE_FATAL, 4),
	ERROR("link_error_recovery", GRADE_RECOVERY, 8),
	ERROR("link_downed", GRADE_LINK_DOWN, 8),
	ERROR("port_xmit_constraint_errors", GRADE_NOTED, 8),
	ERROR("port_rcv_constraint_errors", GRADE_NOTED, 8),
	ERROR("symbol_error", GRADE_SYMBOL, 16),
	ERROR("port_rcv_errors", GRADE_RCV_ERRORS, 16),
	ERROR("port_rcv_remote_physical_errors", GRADE_NOTED, 16),
	ERROR("port_rcv_switch_relay_errors", GRADE_NOTED, 16),
	ERROR("port_xmit_discards", GRADE_DISCARDS, 16),
	ERROR("VL15_dropped", GRADE_NOTED, 16),
	ERROR("port_xmit_wait", GRADE_NONE, 32),
	BYTES("port_rcv_data_64", 0, 4, ROLE_RX_BYTES),
	BYTES("port_xmit_data_64", 0, 4, ROLE_TX_BYTES),
	PACKETS("port_rcv_packets_64", 0, ROLE_RX_PACKETS),
	PACKETS("port_xmit_packets_64", 0, ROLE_TX_PACKETS),
	BYTES("port_rcv_data", 32, 4, ROLE_RX_BYTES),
	BYTES("port_xmit_data", 32, 4, ROLE_TX_BYTES),
	PACKETS("port_rcv_packets", 32, ROLE_RX_PACKETS),
	PACKETS("port_xmit_packets", 32, ROLE_TX_PACKETS),

	/* efa; bnxt_re has the same four traffic counters */
	BYTES("rx_bytes", 0, 1, ROLE_RX_BYTES),
	BYTES("tx_bytes", 0, 1, ROLE_TX_BYTES),
	PACKETS("rx_pkts", 0, ROLE_RX_PACKETS),
	PACKETS("tx_pkts", 0, ROLE_TX_PACKETS),
	ERROR("no_completion_cmds", GRADE_ADMIN_QUEUE, 0),
	ERROR("rdma_read_wr_err", GRADE_FAILED_WORK, 0),
	ERROR("rdma_write_wr_err", GRADE_FAILED_WORK, 0),
	ERROR("rx_drops", GRADE_LOSS, 0),
	ERROR("cmds_err", GRADE_LOSS, 0),
	ERROR("retrans_pkts", GRADE_LOSS, 0),
	ERROR("retrans_timeout_events", GRADE_LOSS, 0),
	ERROR("unresponsive_remote_events", GRADE_LOSS, 0),
	ERROR("impaired_remote_conn_events", GRADE_LOSS, 0),

	/* rxe */
	PACKETS("rcvd_pkts", 0, ROLE_RX_PACKETS),
	PACKETS("sent_pkts", 0, ROLE_TX_PACKETS),
	ERROR("retry_exceeded_err", GRADE_FAILED_WORK, 0),
	ERROR("retry_rnr_exceeded_err", GRADE_FAILED_WORK, 0),
	ERROR("send_err", GRADE_FAILED_WORK, 0),
	ERROR("completer_retry_err", GRADE_LOSS, 0),
	ERROR("rcvd_seq_err", GRADE_LOSS, 0),
	ERROR("out_of_seq_request", GRADE_LOSS, 0),
	ERROR("duplicate_request", GRADE_LOSS, 0),

	/* mlx5 */
	ERROR("req_transport_retries_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("req_rnr_retries_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("rx_icrc_encapsulated", GRADE_CRC, 0),
	ERROR("local_ack_timeout_err", GRADE_LOSS, 0),
	ERROR("packet_seq_err", GRADE_LOSS, 0),
	ERROR("implied_nak_seq_err", GRADE_LOSS, 0),
	ERROR("out_of_sequence", GRADE_LOSS, 0),
	ERROR("out_of_buffer", GRADE_LOSS, 0),
	ERROR("rnr_nak_retry_err", GRADE_LOSS, 0),
	ERROR("roce_adp_retrans", GRADE_LOSS, 0),
	ERROR("rx_write_requests", GRADE_NONE, 32),
	ERROR("rx_read_requests", GRADE_NONE, 32),

	/* irdma */
	ERROR("CRC errors", GRADE_CRC, 0),
	ERROR("tcpRetransSegs", GRADE_LOSS, 0),
	ERROR("RetransSegs", GRADE_LOSS, 0),
	ERROR("ip4InDiscards", GRADE_LOSS, 0),
	ERROR("ip6InDiscards", GRADE_LOSS, 0),
	ERROR("RTO", GRADE_LOSS, 0),

	/* bnxt_re */
	ERROR("unrecoverable_err", GRADE_FATAL, 0),
	ERROR("max_retry_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("to_retransmits", GRADE_LOSS, 0),
	ERROR("seq_err_naks_rcvd", GRADE_LOSS, 0),
	ERROR("rx_roce_discards", GRADE_LOSS, 0),
	ERROR("tx_roce_discards", GRADE_LOSS, 0),

	/* The netdev of a port, under names of our own */
	BYTES("netdev_rx_bytes", 0, 1, ROLE_RX_BYTES),
	BYTES("netdev_tx_bytes", 0, 1, ROLE_TX_BYTES),
	ERROR("netdev_carrier_down_count", GRADE_LINK_DOWN, 0),
};

/* For the rest, the first pattern that matches. */
static const struct counter_info patterns[] = {
	{ "active_*", GRADE_NONE, 0, UNIT_GAUGE, 1, ROLE_NONE },
	{ "watermark_*", GRADE_NONE, 0, UNIT_GAUGE, 1, ROLE_NONE },
	BYTES("*_bytes", 0, 1, ROLE_NONE),
	BYTES("*Octets", 0, 1, ROLE_NONE),
	PACKETS("*_packets*", 0, ROLE_NONE),
	PACKETS("*pkts", 0, ROLE_NONE),
	PACKETS("*Pkts", 0, ROLE_NONE),
	ERROR("*", GRADE_NONE, 0),
};

const struct counter_info *counter_info(const char *name)
{
	const struct counter_info *info;

	for (info = catalogue; info < catalogue + ARRAY_SIZE(catalogue); info++)
		if (*info->name == *name && !strcmp(info->name, name))
			return info;
	for (info = patterns; info < patterns + ARRAY_SIZE(patterns) - 1;
	     info++)
		if (!fnmatch(info->name, name, 0))
			break;
	return info;
}

bool counter_implies_wide(const char *name)
{
	return !strncmp(name, "unicast_", strlen("unicast_"));
}

bool counter_is_saturated(const struct counter *counter, bool wide)
{
	const struct counter_info *info = counter->info;

	if (counter->source != SOURCE_COUNTERS)
		return counter->source == SOURCE_EXT_COUNTERS &&
		       number_is(counter->reading, UINT64_MAX);
	if (!info->bits || (wide && info->role != ROLE_NONE))
		return number_is(counter->reading, UINT64_MAX);
	return number_is(counter->reading, (1ULL << info->bits) - 1);
}

/* A fall from the lower half of its range is far more likely to be a reset. */
static bool has_wrapped(uint64_t before, const struct counter *now)
{
	return now->source != SOURCE_COUNTERS && now->info->bits &&
	       before >> (now->info->bits - 1) == 1;
}

struct rise counter_rise(struct number before, const struct counter *now)
{
	uint64_t amount = now->reading.value - before.value;

	if (!before.known || !now->reading.known)
		return (struct rise){ RISE_UNKNOWN, 0 };
	if (now->reading.value >= before.value)
		return (struct rise){ now->saturated ? RISE_SATURATED :
						       RISE_EXACT,
				      amount };
	if (has_wrapped(before.value, now))
		return (struct rise){ RISE_EXACT,
				      amount + (1ULL << now->info->bits) };
	return (struct rise){ RISE_AFTER_RESET, now->reading.value };
}

struct counter *counters_add(struct counters *counters, const char *name,
			     enum source_id source)
{
	struct counter *counter = vec_push(counters);

	counter->name = xstrdup(name);
	counter->info = counter_info(name);
	counter->source = source;
	return counter;
}

struct counter *counters_find(const struct counters *counters, const char *name)
{
	vec_for_each(counter, counters)
		if (!strcmp(counter->name, name))
			return counter;
	return NULL;
}

const struct counter *counters_find_role(const struct counters *counters,
					 enum counter_role role)
{
	const struct counter *best = NULL;

	vec_for_each(counter, counters)
		if (counter->info->role == role && counter->reading.known &&
		    (!best || counter->info < best->info))
			best = counter;
	return best;
}

void counters_free(struct counters *counters)
{
	vec_for_each(counter, counters)
		free(counter->name);
	vec_free(counters);
}
