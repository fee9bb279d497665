// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What is known about each driver's counters. */
#include <fnmatch.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/catalogue.h"

/* clang-format off */
#define ERROR(name, grade, bits) COUNTER_OF_EVENTS(name, grade, bits)
#define BYTES(name, bits, scale, role) { name, GRADE_NONE, bits, UNIT_BYTES, scale, role, false, false }
#define PACKETS(name, bits, role) { name, GRADE_NONE, bits, UNIT_PACKETS, 1, role, false, false }
#define GAUGE(name) { name, GRADE_NONE, 0, UNIT_GAUGE, 1, ROLE_NONE, false, false }
#define SUM(name, unit, role) { name, GRADE_NONE, 0, unit, 1, role, true, false }
#define SLOW(name, grade, unit) { name, grade, 0, unit, 1, ROLE_NONE, false, true }
#define MARKED(name, grade) { name, grade, 0, UNIT_PACKETS, 1, ROLE_NONE, false, false }
/* clang-format on */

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
	ERROR("port_xmit_wait", GRADE_WAIT, 32),
	BYTES("port_rcv_data_64", 0, 4, ROLE_RX_BYTES),
	BYTES("port_xmit_data_64", 0, 4, ROLE_TX_BYTES),
	PACKETS("port_rcv_packets_64", 0, ROLE_RX_PACKETS),
	PACKETS("port_xmit_packets_64", 0, ROLE_TX_PACKETS),
	BYTES("port_rcv_data", 32, 4, ROLE_RX_BYTES),
	BYTES("port_xmit_data", 32, 4, ROLE_TX_BYTES),
	PACKETS("port_rcv_packets", 32, ROLE_RX_PACKETS),
	PACKETS("port_xmit_packets", 32, ROLE_TX_PACKETS),

	/* efa; bnxt_re has the same four traffic counters, and mana the first two */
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
	ERROR("unresponsive_remote_events", GRADE_REMOTE_LOSS, 0),
	ERROR("impaired_remote_conn_events", GRADE_REMOTE_LOSS, 0),

	/* rxe */
	BYTES("rcvd_bytes", 0, 1, ROLE_RX_BYTES),
	BYTES("sent_bytes", 0, 1, ROLE_TX_BYTES),
	PACKETS("rcvd_pkts", 0, ROLE_RX_PACKETS),
	PACKETS("sent_pkts", 0, ROLE_TX_PACKETS),
	ERROR("retry_exceeded_err", GRADE_FAILED_WORK, 0),
	ERROR("retry_rnr_exceeded_err", GRADE_FAILED_WORK, 0),
	ERROR("send_err", GRADE_FAILED_WORK, 0),
	ERROR("completer_retry_err", GRADE_LOSS, 0),
	ERROR("rcvd_seq_err", GRADE_LOSS, 0),
	ERROR("out_of_seq_request", GRADE_LOSS, 0),
	ERROR("duplicate_request", GRADE_LOSS, 0),

	/* mlx5, and later bnxt_re; an administrator must turn the first four on */
	BYTES("rdma_rx_bytes", 0, 1, ROLE_RX_BYTES),
	BYTES("rdma_tx_bytes", 0, 1, ROLE_TX_BYTES),
	PACKETS("rdma_rx_packets", 0, ROLE_RX_PACKETS),
	PACKETS("rdma_tx_packets", 0, ROLE_TX_PACKETS),
	ERROR("req_transport_retries_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("req_rnr_retries_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("rx_icrc_encapsulated", GRADE_CRC, 0),
	ERROR("local_ack_timeout_err", GRADE_LOSS, 0),
	ERROR("packet_seq_err", GRADE_LOSS, 0),
	ERROR("implied_nak_seq_err", GRADE_LOSS, 0),
	ERROR("out_of_sequence", GRADE_LOSS, 0),
	ERROR("out_of_buffer", GRADE_FAILED_WORK, 0),
	ERROR("rnr_nak_retry_err", GRADE_FAILED_WORK, 0),
	ERROR("roce_adp_retrans", GRADE_LOSS, 0),
	ERROR("roce_adp_retrans_to", GRADE_LOSS, 0),

	/* mlx4 */
	ERROR("rq_num_oos", GRADE_LOSS, 0),
	ERROR("sq_num_oos", GRADE_LOSS, 0),
	ERROR("rq_num_dup", GRADE_LOSS, 0),
	ERROR("sq_num_to", GRADE_LOSS, 0),
	ERROR("sq_num_tree", GRADE_FAILED_WORK, 0),
	ERROR("sq_num_rree", GRADE_FAILED_WORK, 0),
	ERROR("rq_num_rnr", GRADE_FAILED_WORK, 0),
	ERROR("sq_num_rnr", GRADE_FAILED_WORK, 0),

	/* irdma */
	SUM("ipInOctets", UNIT_BYTES, ROLE_RX_BYTES),
	SUM("ipOutOctets", UNIT_BYTES, ROLE_TX_BYTES),
	SUM("ipInPkts", UNIT_PACKETS, ROLE_RX_PACKETS),
	SUM("ipOutPkts", UNIT_PACKETS, ROLE_TX_PACKETS),
	ERROR("CRC errors", GRADE_CRC, 0),
	ERROR("tcpRetransSegs", GRADE_LOSS, 0),
	ERROR("RetransSegs", GRADE_LOSS, 0),
	ERROR("ip4InDiscards", GRADE_LOSS, 0),
	ERROR("ip6InDiscards", GRADE_LOSS, 0),
	ERROR("RTO", GRADE_LOSS, 0),
	ERROR("ip4InTruncatedPkts", GRADE_LOSS, 0),
	ERROR("ip6InTruncatedPkts", GRADE_LOSS, 0),
	ERROR("Nak Sequence Error", GRADE_LOSS, 0),
	ERROR("Nak Sequence Error Implied", GRADE_LOSS, 0),
	ERROR("Rcvd Out of order packets", GRADE_LOSS, 0),
	ERROR("RNR sent", GRADE_FAILED_WORK, 0),
	ERROR("RNR received", GRADE_FAILED_WORK, 0),

	/* bnxt_re */
	ERROR("unrecoverable_err", GRADE_FAILED_WORK, 0),
	ERROR("max_retry_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("to_retransmits", GRADE_LOSS, 0),
	ERROR("seq_err_naks_rcvd", GRADE_LOSS, 0),
	ERROR("rx_roce_discards", GRADE_LOSS, 0),
	ERROR("tx_roce_discards", GRADE_LOSS, 0),
	ERROR("oos_drop_count", GRADE_LOSS, 0),
	ERROR("missing_resp", GRADE_LOSS, 0),
	ERROR("dup_req", GRADE_LOSS, 0),
	ERROR("rx_roce_errors", GRADE_LOSS, 0),
	ERROR("tx_roce_errors", GRADE_LOSS, 0),
	ERROR("rnr_naks_rcvd", GRADE_FAILED_WORK, 0),
	ERROR("rx_out_of_buffer", GRADE_FAILED_WORK, 0),
	ERROR("res_tx_pci_err", GRADE_ADAPTER, 0),
	ERROR("res_rx_pci_err", GRADE_ADAPTER, 0),
	GAUGE("db_fifo_register"),

	/* ionic */
	BYTES("rx_rdma_ucast_bytes", 0, 1, ROLE_RX_BYTES),
	BYTES("tx_rdma_ucast_bytes", 0, 1, ROLE_TX_BYTES),
	PACKETS("rx_rdma_ucast_pkts", 0, ROLE_RX_PACKETS),
	PACKETS("tx_rdma_ucast_pkts", 0, ROLE_TX_PACKETS),
	ERROR("tx_rdma_retx_pkts", GRADE_LOSS, 0),
	ERROR("tx_rdma_ack_timeout", GRADE_LOSS, 0),
	ERROR("req_rx_pkt_seq_err", GRADE_LOSS, 0),
	ERROR("req_rx_impl_nak_seq_err", GRADE_LOSS, 0),
	ERROR("resp_rx_outouf_seq", GRADE_LOSS, 0),
	ERROR("resp_rx_dup_request", GRADE_LOSS, 0),
	ERROR("rx_rdma_mtu_discard_pkts", GRADE_LOSS, 0),
	ERROR("req_tx_retry_excd_err", GRADE_FAILED_WORK, 0),
	ERROR("req_rx_rnr_retry_err", GRADE_FAILED_WORK, 0),
	ERROR("resp_rx_outof_buf", GRADE_FAILED_WORK, 0),

	/* mana */
	PACKETS("rx_packets", 0, ROLE_RX_PACKETS),
	PACKETS("tx_packets", 0, ROLE_TX_PACKETS),
	ERROR("requester_timeout", GRADE_LOSS, 0),
	ERROR("requester_oos_nak", GRADE_LOSS, 0),
	ERROR("requester_implicit_nak", GRADE_LOSS, 0),
	ERROR("responder_oos", GRADE_LOSS, 0),
	ERROR("responder_dup_request", GRADE_LOSS, 0),
	ERROR("requester_retries_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("requester_rnr_nak_retries_exceeded", GRADE_FAILED_WORK, 0),
	ERROR("total_fatal_error", GRADE_FAILED_WORK, 0),
	ERROR("general_hw_error", GRADE_ADAPTER, 0),
	GAUGE("current_rate"),

	/* erdma */
	BYTES("rx_bytes_cnt", 0, 1, ROLE_RX_BYTES),
	BYTES("tx_bytes_cnt", 0, 1, ROLE_TX_BYTES),
	PACKETS("rx_packets_cnt", 0, ROLE_RX_PACKETS),
	PACKETS("tx_packets_cnt", 0, ROLE_TX_PACKETS),
	ERROR("rx_bps_limit_drop_cnt", GRADE_LOSS, 0),
	ERROR("rx_pps_limit_drop_cnt", GRADE_LOSS, 0),
	ERROR("rx_disable_drop_cnt", GRADE_LOSS, 0),
	ERROR("tx_bps_limit_drop_cnt", GRADE_LOSS, 0),
	ERROR("tx_pps_limit_drop_cnt", GRADE_LOSS, 0),
	ERROR("tx_disable_drop_cnt", GRADE_LOSS, 0),

	/* hns */
	PACKETS("rx_pkt", 0, ROLE_RX_PACKETS),
	PACKETS("tx_pkt", 0, ROLE_TX_PACKETS),
	ERROR("rx_err_pkt", GRADE_LOSS, 0),
	ERROR("tx_err_pkt", GRADE_LOSS, 0),

	/* cxgb4, for the whole adapter */
	SUM("ipInSegs", UNIT_PACKETS, ROLE_RX_PACKETS),
	SUM("ipOutSegs", UNIT_PACKETS, ROLE_TX_PACKETS),
	ERROR("ip4RetransSegs", GRADE_LOSS, 0),
	ERROR("ip6RetransSegs", GRADE_LOSS, 0),

	/* hfi1 */
	ERROR("RcResend", GRADE_LOSS, 0),
	ERROR("RcTimeOut", GRADE_LOSS, 0),
	ERROR("RcSeqNak", GRADE_LOSS, 0),
	ERROR("PktDrop", GRADE_LOSS, 0),
	ERROR("RnrNak", GRADE_FAILED_WORK, 0),
	ERROR("DcUnctblErr", GRADE_ADAPTER, 0),

	/* Congestion, on mlx5, bnxt_re, irdma and ionic */
	MARKED("np_ecn_marked_roce_packets", GRADE_ECN),
	MARKED("rx_ecn_marked_pkts", GRADE_ECN),
	ERROR("RxECNMrkd", GRADE_ECN, 0),
	MARKED("rx_rdma_ecn_pkts", GRADE_ECN),
	ERROR("rp_cnp_handled", GRADE_CNP, 0),
	MARKED("rx_cnp_pkts", GRADE_CNP),
	ERROR("cnpHandled", GRADE_CNP, 0),
	MARKED("rx_rdma_cnp_pkts", GRADE_CNP),

	/* The way to the root port */
	SLOW("pcie_corrected_errors", GRADE_PCIE_CORRECTED, UNIT_EVENTS),
	SLOW("pcie_nonfatal_errors", GRADE_PCIE_NONFATAL, UNIT_EVENTS),
	SLOW("pcie_fatal_errors", GRADE_PCIE_FATAL, UNIT_EVENTS),

	/* The netdev of a port, under names of our own */
	BYTES("netdev_rx_bytes", 0, 1, ROLE_RX_BYTES),
	BYTES("netdev_tx_bytes", 0, 1, ROLE_TX_BYTES),
	ERROR("netdev_carrier_down_count", GRADE_LINK_DOWN, 0),
	SLOW("netdev_rx_crc_errors", GRADE_CRC, UNIT_EVENTS),
	SLOW(NETDEV_DISCARDS, GRADE_LOSS, UNIT_EVENTS),
	SLOW(NETDEV_FRAMES, GRADE_NONE, UNIT_PACKETS),
	SLOW("netdev_tx_timeouts", GRADE_TX_TIMEOUT, UNIT_EVENTS),
	SLOW("netdev_fec_corrected_bits", GRADE_FEC_CORRECTED, UNIT_EVENTS),
	SLOW("netdev_fec_corrected_blocks", GRADE_NONE, UNIT_EVENTS),
	SLOW("netdev_fec_uncorrectable", GRADE_FEC_FAILED, UNIT_EVENTS),
	SLOW("netdev_symbol_errors", GRADE_PCS_ERRORS, UNIT_EVENTS),
	SLOW(PHY_DROPS, GRADE_NOTED, UNIT_EVENTS),
	SLOW("netdev_module_unplugs", GRADE_NOTED, UNIT_EVENTS),
	SLOW("netdev_module_faults", GRADE_MODULE, UNIT_EVENTS),
	SLOW("netdev_pause_storms", GRADE_STORM, UNIT_EVENTS),
};

/* For the rest, the first pattern that matches. */
static const struct counter_info patterns[] = {
	ERROR("bond_member:*:drops", GRADE_MEMBER_DOWN, 0),
	GAUGE("bond_member:*:working"),
	SLOW(NETDEV_SETTING "*", GRADE_NONE, UNIT_GAUGE),
	SLOW("netdev_*pause_us", GRADE_PAUSE_US, UNIT_EVENTS),
	SLOW("netdev_*pause_frames", GRADE_NONE, UNIT_PACKETS),
	SLOW(FIRMWARE_COUNTER "*:errors", GRADE_FIRMWARE, UNIT_EVENTS),
	SLOW(FIRMWARE_COUNTER "*:failed", GRADE_NONE, UNIT_GAUGE),
	SLOW(FIRMWARE_COUNTER "*:recovers", GRADE_NONE, UNIT_GAUGE),
	SLOW(TEMPERATURE_COUNTER "*", GRADE_NONE, UNIT_GAUGE),
	GAUGE("active_*"),
	GAUGE("watermark_*"),
	BYTES("*_bytes", 0, 1, ROLE_NONE),
	BYTES("*Octets", 0, 1, ROLE_NONE),
	PACKETS("*_packets*", 0, ROLE_NONE),
	PACKETS("*pkts", 0, ROLE_NONE),
	PACKETS("*_pkt", 0, ROLE_NONE),
	PACKETS("*Segs", 0, ROLE_NONE),
	PACKETS("*Pkts", 0, ROLE_NONE),
	ERROR("*", GRADE_NONE, 0),
};

const struct counter_sum counter_sums[] = {
	{ "ipInOctets", { "ip4InOctets", "ip6InOctets" } },
	{ "ipOutOctets", { "ip4OutOctets", "ip6OutOctets" } },
	{ "ipInPkts", { "ip4InPkts", "ip6InPkts" } },
	{ "ipOutPkts", { "ip4OutPkts", "ip6OutPkts" } },
	{ "ipInSegs", { "ip4InSegs", "ip6InSegs" } },
	{ "ipOutSegs", { "ip4OutSegs", "ip6OutSegs" } },
	{},
};

const struct counter_info *counter_info(const struct driver *driver,
					const char *name)
{
	const struct counter_info *info;

	for (info = driver ? driver->own_counters : NULL; info && info->name;
	     info++)
		if (!strcmp(info->name, name))
			return info;
	/* The tests of a first letter save history --step a seventh of its time. */
	if (*name == 'b' && !fnmatch(MEMBER_COUNTER "*:netdev_*", name, 0))
		name = strrchr(name, ':') + 1;
	/* mlx5 so marks those of the function behind a representor. */
	if (*name == 'v')
		name = text_after(name, "vport_") ?: name;
	for (info = catalogue; info < catalogue + ARRAY_SIZE(catalogue); info++)
		if (*info->name == *name && !strcmp(info->name, name))
			return info;
	for (info = patterns; info < patterns + ARRAY_SIZE(patterns) - 1;
	     info++)
		if (!fnmatch(info->name, name, 0))
			break;
	return info;
}

unsigned int counter_wrap_bits(const struct driver *driver, const char *name,
			       enum source_id source)
{
	const struct counter_wrap *wrap = driver ? driver->wraps : NULL;
	bool pma = source == SOURCE_COUNTERS;

	if (!pma && source != SOURCE_HW_COUNTERS &&
	    source != SOURCE_DEVICE_COUNTERS)
		return 0;
	for (; wrap && wrap->glob; wrap++)
		if (wrap->pma == pma && !fnmatch(wrap->glob, name, 0))
			return wrap->bits;
	return 0;
}
