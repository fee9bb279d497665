// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The admin commands. Each returns a completion status. */
#include <endian.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "sim.h"

/* Later drivers ask for these too, and get zeros. */
enum {
	STATS_TYPE_RDMA_WRITE = 3,
	STATS_TYPE_NETWORK = 4,
};

static int set_host_info(struct dev *d,
			 const struct efa_admin_set_feature_cmd *cmd)
{
	const struct efa_common_mem_addr *addr = &cmd->control_buffer.address;
	const char *mode = setting(d, "host_info_mode", "accept");
	size_t len = cmd->control_buffer.length;
	union {
		struct efa_admin_host_info info;
		u8 raw[MAX_HOST_INFO];
	} buf = { .raw = { 0 } };
	bool accept;

	if (!EFA_GET(&cmd->aq_common_descriptor.flags,
		     EFA_ADMIN_AQ_COMMON_DESC_CTRL_DATA) ||
	    !len || len > sizeof(buf)) {
		record_host_info(d, "malformed", &buf.info, 0);
		return EFA_ADMIN_MALFORMED_REQUEST;
	}
	dma_read((u64)addr->mem_addr_high << 32 | addr->mem_addr_low, &buf,
		 len);

	if (!strcmp(mode, "hang")) {
		record_host_info(d, "unanswered", &buf.info, len);
		return NO_COMPLETION;
	}
	if (!strcmp(mode, "late")) {
		record_host_info(d, "held", &buf.info, len);
		return LATE_SUCCESS;
	}
	if (!strcmp(mode, "accept"))
		accept = true;
	else if (!strcmp(mode, "reject") || !strcmp(mode, "absent"))
		accept = false;
	else if (!strcmp(mode, "once"))
		accept = !d->fn.have_host_info;
	else if (!strcmp(mode, "stock-size"))
		accept = len == sizeof(buf.info);
	else
		errx(1, "unknown host_info_mode \"%s\"", mode);

	d->fn.have_host_info |= accept;
	record_host_info(d, accept ? "accepted" : "rejected", &buf.info, len);
	return accept ? EFA_ADMIN_SUCCESS : EFA_ADMIN_ILLEGAL_PARAMETER;
}

static int set_feature(struct dev *d,
		       const struct efa_admin_set_feature_cmd *cmd)
{
	switch (cmd->feature_common.feature_id) {
	case EFA_ADMIN_AENQ_CONFIG:
		return EFA_ADMIN_SUCCESS;
	case EFA_ADMIN_HOST_INFO:
		return set_host_info(d, cmd);
	default:
		return EFA_ADMIN_ILLEGAL_PARAMETER;
	}
}

/* The limits are plausible, not those of any real adapter. */
static int get_feature(struct dev *d,
		       const struct efa_admin_get_feature_cmd *cmd,
		       struct efa_admin_get_feature_resp *resp)
{
	u64 features = BIT(EFA_ADMIN_DEVICE_ATTR) | BIT(EFA_ADMIN_AENQ_CONFIG) |
		       BIT(EFA_ADMIN_NETWORK_ATTR) | BIT(EFA_ADMIN_QUEUE_ATTR) |
		       BIT(EFA_ADMIN_HW_HINTS);

	switch (cmd->feature_common.feature_id) {
	case EFA_ADMIN_DEVICE_ATTR:
		if (strcmp(setting(d, "host_info_mode", "accept"), "absent"))
			features |= BIT(EFA_ADMIN_HOST_INFO);
		resp->u.device_attr =
			(struct efa_admin_feature_device_attr_desc){
				.supported_features = features,
				.page_size_cap = 4096,
				.admin_api_version = 1,
				.device_version = 0xefa0,
				.db_bar = REG_BAR,
				.phys_addr_width = 48,
				.virt_addr_width = 48,
				.guid = htobe64(0x02000000000000e0 + d->index),
			};
		break;
	case EFA_ADMIN_QUEUE_ATTR:
		resp->u.queue_attr = (struct efa_admin_feature_queue_attr_desc){
			.max_qp = 256,
			.max_sq_depth = 512,
			.max_rq_depth = 4096,
			.max_cq = 512,
			.max_cq_depth = 4096,
			.sub_cqs_per_cq = 2,
			.max_mr = 1024,
			.max_mr_pages = 1024,
			.max_pd = 256,
			.max_ah = 1024,
			.inline_buf_size = 32,
			.max_llq_size = 4096,
			.max_wr_send_sges = 2,
			.max_wr_recv_sges = 1,
		};
		break;
	case EFA_ADMIN_NETWORK_ATTR:
		resp->u.network_attr =
			(struct efa_admin_feature_network_attr_desc){
				.addr = { 0xfe, 0x80, [15] = 0xe0 + d->index },
				.mtu = 8928,
			};
		break;
	case EFA_ADMIN_AENQ_CONFIG:
		resp->u.aenq.supported_groups =
			BIT(EFA_ADMIN_AENQ_GROUPS_NUM) - 1;
		break;
	case EFA_ADMIN_HW_HINTS:
		break; /* zeros leave the driver's defaults in place */
	default:
		return EFA_ADMIN_ILLEGAL_PARAMETER;
	}
	return EFA_ADMIN_SUCCESS;
}

/* Each counter is a settings file with the name it has in hw_counters. */
static int get_stats(struct dev *d,
		     const struct efa_admin_aq_get_stats_cmd *cmd,
		     struct efa_admin_acq_get_stats_resp *resp)
{
#define COUNTER(name) strtoull(setting(d, name, "0"), NULL, 0)
	switch (cmd->type) {
	case EFA_ADMIN_GET_STATS_TYPE_BASIC:
		resp->u.basic_stats.tx_bytes = COUNTER("tx_bytes");
		resp->u.basic_stats.tx_pkts = COUNTER("tx_pkts");
		resp->u.basic_stats.rx_bytes = COUNTER("rx_bytes");
		resp->u.basic_stats.rx_pkts = COUNTER("rx_pkts");
		resp->u.basic_stats.rx_drops = COUNTER("rx_drops");
		break;
	case EFA_ADMIN_GET_STATS_TYPE_MESSAGES:
		resp->u.messages_stats.send_bytes = COUNTER("send_bytes");
		resp->u.messages_stats.send_wrs = COUNTER("send_wrs");
		resp->u.messages_stats.recv_bytes = COUNTER("recv_bytes");
		resp->u.messages_stats.recv_wrs = COUNTER("recv_wrs");
		break;
	case EFA_ADMIN_GET_STATS_TYPE_RDMA_READ:
		resp->u.rdma_read_stats.read_wrs = COUNTER("rdma_read_wrs");
		resp->u.rdma_read_stats.read_bytes = COUNTER("rdma_read_bytes");
		resp->u.rdma_read_stats.read_wr_err =
			COUNTER("rdma_read_wr_err");
		resp->u.rdma_read_stats.read_resp_bytes =
			COUNTER("rdma_read_resp_bytes");
		break;
	case STATS_TYPE_RDMA_WRITE:
	case STATS_TYPE_NETWORK:
		break;
	default:
		return EFA_ADMIN_ILLEGAL_PARAMETER;
	}
	return EFA_ADMIN_SUCCESS;
#undef COUNTER
}

int admin_execute(struct dev *d, const struct efa_admin_aq_entry *cmd,
		  void *resp)
{
	record_command(d, cmd->aq_common_descriptor.opcode);
	switch (cmd->aq_common_descriptor.opcode) {
	case EFA_ADMIN_GET_FEATURE:
		return get_feature(d, (const void *)cmd, resp);
	case EFA_ADMIN_SET_FEATURE:
		return set_feature(d, (const void *)cmd);
	case EFA_ADMIN_GET_STATS:
		return get_stats(d, (const void *)cmd, resp);
	case EFA_ADMIN_ALLOC_UAR:
		if (!strcmp(setting(d, "contexts", "accept"), "reject"))
			return EFA_ADMIN_ILLEGAL_PARAMETER;
		((struct efa_admin_alloc_uar_resp *)resp)->uar =
			d->fn.next_handle++;
		return EFA_ADMIN_SUCCESS;
	case EFA_ADMIN_ALLOC_PD:
		((struct efa_admin_alloc_pd_resp *)resp)->pd =
			d->fn.next_handle++;
		return EFA_ADMIN_SUCCESS;
	case EFA_ADMIN_DEALLOC_UAR:
	case EFA_ADMIN_DEALLOC_PD:
		return EFA_ADMIN_SUCCESS;
	default:
		return EFA_ADMIN_UNSUPPORTED_OPCODE;
	}
}
