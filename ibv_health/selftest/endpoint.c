// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* One end of a connection and its verbs objects. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "hostio/libibverbs.h"
#include "model/names.h"
#include "selftest/endpoint.h"

#define NO_RC "the device has no RC queue pairs"

enum {
	ACCESS = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE |
		 IBV_ACCESS_REMOTE_READ,
	ACK_TIMEOUT = 14, /* 67 ms */
	FABRIC_ACK_TIMEOUT = 16, /* 268 ms, as switches may hold a packet up */
	RETRIES = 6, /* 7 can mean for ever */
	RNR_TIMER = 12, /* 0.64 ms */
	HOP_LIMIT = 64,
	READS_IN_FLIGHT = 16,
};

bool endpoint_refused(struct endpoint *end, const char *verb, int err)
{
	struct selftest *test = end->test;

	if (test->outcome != SELFTEST_RUNNING)
		return false;
	/* Some providers return -1 or a negated errno, or leave errno unset. */
	test->error = (err == -1 ? errno : abs(err)) ?: EIO;
	test->end = endpoint_index(end);
	return selftest_stop(test, SELFTEST_FAILED, "%s: %s", verb,
			     strerror(test->error));
}

bool endpoint_open(struct endpoint *end)
{
	const char *failure = libibverbs_load();
	struct ibv_device **list, **found;

	if (failure)
		return selftest_stop(end->test, SELFTEST_FAILED, "%s", failure);
	failure = libibverbs_missing_verb();
	if (failure)
		return selftest_stop(
			end->test, SELFTEST_ABORTED,
			"this libibverbs lacks %s, and selftest needs rdma-core 32 or later",
			failure);
	found = list = ibv_get_device_list(NULL);
	if (!list)
		return endpoint_refused(end, "ibv_get_device_list", errno);
	while (*found &&
	       strcmp(ibv_get_device_name(*found), end->facts->device))
		found++;
	if (!*found) {
		selftest_stop(end->test, SELFTEST_FAILED,
			      "libibverbs has no provider for it");
	} else {
		errno = 0;
		end->context = ibv_open_device(*found);
		if (!end->context)
			endpoint_refused(end, "ibv_open_device", errno);
	}
	ibv_free_device_list(list);
	return end->context;
}

bool endpoint_query(struct endpoint *end)
{
	int err = ibv_query_device(end->context, &end->device);

	if (err)
		return endpoint_refused(end, "ibv_query_device", err);
	err = ibv_query_port(end->context, end->facts->port.value, &end->port);
	if (err)
		return endpoint_refused(end, "ibv_query_port", err);
	if (end->port.state != IBV_PORT_ACTIVE)
		return selftest_stop(end->test, SELFTEST_FAILED,
				     "it is %s, not Active",
				     state_name(number_of(end->port.state)) ?:
					     "in an unknown state");
	if (end->port.active_mtu < IBV_MTU_256 ||
	    end->port.active_mtu > IBV_MTU_4096)
		return selftest_stop(end->test, SELFTEST_FAILED,
				     "it has no valid MTU");
	end->facts->mtu_bytes = number_of(128U << end->port.active_mtu);
	return true;
}

bool endpoint_check_transport(struct endpoint *end)
{
	enum ibv_transport_type type = end->context->device->transport_type;

	if (type == IBV_TRANSPORT_IWARP)
		return selftest_stop(
			end->test, SELFTEST_UNSUPPORTED,
			"iWARP connects only through its connection manager");
	end->offer.has_rc = type == IBV_TRANSPORT_IB;
	return end->offer.has_rc ||
	       end->test->wanted.transport != SELFTEST_RC ||
	       selftest_stop(end->test, SELFTEST_UNSUPPORTED, NO_RC);
}

bool endpoint_allocate_pd(struct endpoint *end)
{
	end->pd = ibv_alloc_pd(end->context);
	return end->pd || endpoint_refused(end, "ibv_alloc_pd", errno);
}

static size_t buffer_size(const struct endpoint *end)
{
	return end->test->window.value * SELFTEST_MESSAGE_BYTES;
}

static bool is_rc(const struct endpoint *end)
{
	return end->test->transport == SELFTEST_RC;
}

bool endpoint_register(struct endpoint *end)
{
	void *buffer = mmap(NULL, buffer_size(end), PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (buffer == MAP_FAILED)
		return selftest_stop(end->test, SELFTEST_ABORTED,
				     "out of memory");
	end->buffer = buffer;
	/* Many hosts need relaxed ordering for the full rate. A driver without it ignores the flag. */
	end->mr = ibv_reg_mr(end->pd, buffer, buffer_size(end),
			     (is_rc(end) ? ACCESS : IBV_ACCESS_LOCAL_WRITE) |
				     IBV_ACCESS_RELAXED_ORDERING);
	return end->mr || endpoint_refused(end, "ibv_reg_mr", errno);
}

static bool freed(struct endpoint *end, const char *verb, int err)
{
	return !err || endpoint_refused(end, verb, err);
}

static bool destroy_queues(struct endpoint *end)
{
	bool good = true;

	if (end->qp)
		good &= freed(end, "ibv_destroy_qp", ibv_destroy_qp(end->qp));
	if (end->ah)
		good &= freed(end, "ibv_destroy_ah", ibv_destroy_ah(end->ah));
	if (end->cq)
		good &= freed(end, "ibv_destroy_cq", ibv_destroy_cq(end->cq));
	end->qp = NULL;
	end->ah = NULL;
	end->cq = NULL;
	return good;
}

bool endpoint_create_queues(struct endpoint *end)
{
	uint32_t window = end->test->window.value;
	uint32_t depth =
		is_rc(end) ? SELFTEST_MAX_BURST : ENDPOINT_DEPTH(window);
	struct ibv_qp_init_attr attr = {
		.qp_type = is_rc(end) ? IBV_QPT_RC : IBV_QPT_UD,
		.sq_sig_all = 1,
		.cap = { .max_send_wr = depth,
			 .max_recv_wr = depth,
			 .max_send_sge = 1,
			 .max_recv_sge = 1 },
	};

	if (!destroy_queues(end))
		return false;
	end->cq = ibv_create_cq(end->context, 2 * depth, NULL, NULL, 0);
	if (!end->cq)
		return endpoint_refused(end, "ibv_create_cq", errno);
	attr.send_cq = end->cq;
	attr.recv_cq = end->cq;
	end->qp = ibv_create_qp(end->pd, &attr);
	if (!end->qp && errno == EOPNOTSUPP && is_rc(end))
		return selftest_stop(end->test, SELFTEST_UNSUPPORTED, NO_RC);
	if (!end->qp)
		return endpoint_refused(end, "ibv_create_qp", errno);
	end->queue.qp_num = end->qp->qp_num;
	if (is_rc(end)) {
		end->queue.address = (uintptr_t)end->buffer;
		end->queue.rkey = end->mr->rkey;
	}
	return true;
}

static int reads_in_flight(const struct endpoint *reader,
			   const struct endpoint *target)
{
	return MIN(READS_IN_FLIGHT,
		   MIN(reader->offer.reads_out, target->offer.reads_in));
}

static struct ibv_ah_attr route(const struct endpoint *end,
				const struct endpoint *peer)
{
	const struct selftest_class *wanted = &end->test->wanted;
	struct ibv_ah_attr attr = { .dlid = peer->offer.lid,
				    .sl = wanted->sl.value,
				    .port_num = end->facts->port.value };

	if (end->gid) {
		attr.is_global = 1;
		attr.grh.dgid = peer->gid->gid;
		attr.grh.sgid_index = end->gid->gid_index;
		attr.grh.hop_limit = HOP_LIMIT;
		attr.grh.traffic_class = wanted->tclass.value;
	}
	return attr;
}

static const struct {
	enum ibv_qp_state state;
	int rc_mask, ud_mask;
} transitions[] = {
	{ IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
	  IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY },
	{ IBV_QPS_RTR,
	  IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
		  IBV_QP_MIN_RNR_TIMER | IBV_QP_MAX_DEST_RD_ATOMIC,
	  0 },
	{ IBV_QPS_RTS,
	  IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN |
		  IBV_QP_MAX_QP_RD_ATOMIC,
	  IBV_QP_SQ_PSN },
};

int endpoint_connect(struct endpoint *end, const struct endpoint *peer,
		     const char **verb)
{
	/* Each end uses its own MTU, as jobs do, so that a mismatch shows. */
	struct ibv_qp_attr attr = {
		.port_num = end->facts->port.value,
		.pkey_index = end->pkey->index,
		.qkey = ENDPOINT_QKEY,
		.qp_access_flags = ACCESS,
		.path_mtu = end->port.active_mtu,
		.dest_qp_num = peer->queue.qp_num,
		.max_rd_atomic = reads_in_flight(end, peer),
		.max_dest_rd_atomic = reads_in_flight(peer, end),
		.min_rnr_timer = RNR_TIMER,
		.timeout = end->test->between_hosts ? FABRIC_ACK_TIMEOUT :
						      ACK_TIMEOUT,
		.retry_cnt = RETRIES,
		.rnr_retry = RETRIES,
		.ah_attr = route(end, peer),
	};

	*verb = "ibv_modify_qp";
	for (size_t i = 0; i < ARRAY_SIZE(transitions); i++) {
		int mask = is_rc(end) ? transitions[i].rc_mask :
					transitions[i].ud_mask;
		int err;

		attr.qp_state = transitions[i].state;
		err = ibv_modify_qp(end->qp, &attr, IBV_QP_STATE | mask);
		if (err)
			return err;
	}
	if (is_rc(end))
		return 0;
	*verb = "ibv_create_ah";
	end->ah = ibv_create_ah(end->pd, &attr.ah_attr);
	return end->ah ? 0 : errno ?: EIO;
}

bool endpoint_close(struct endpoint *end)
{
	bool good = destroy_queues(end);

	if (end->mr)
		good &= freed(end, "ibv_dereg_mr", ibv_dereg_mr(end->mr));
	if (end->pd)
		good &= freed(end, "ibv_dealloc_pd", ibv_dealloc_pd(end->pd));
	if (end->context)
		good &= freed(end, "ibv_close_device",
			      ibv_close_device(end->context));
	if (end->buffer)
		munmap(end->buffer, buffer_size(end));
	*end = (struct endpoint){ .test = end->test, .facts = end->facts };
	return good;
}
