// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Moves a burst over a reliable connection. */
#include <sys/param.h>

#include "base/clock.h"
#include "selftest/pattern.h"
#include "selftest/rc.h"

/* A silence that is not worth waiting out, however long the timeout. */
#define HOPELESS_MS 10000
/* An adapter starts only when a whole chain of requests is posted. */
#define CHAIN 16

static size_t offset_of_slot(const struct endpoint *end, size_t index)
{
	return index % (end->test->window.value ?: 1) * SELFTEST_MESSAGE_BYTES;
}

static uint8_t *slot(const struct endpoint *end, size_t index)
{
	return end->buffer + offset_of_slot(end, index);
}

static struct ibv_sge slot_sge(const struct endpoint *end, size_t index,
			       uint32_t size)
{
	return (struct ibv_sge){ (uintptr_t)slot(end, index), size,
				 end->mr->lkey };
}

/*
 * A write can complete before its data is in the target's memory. So the last
 * one carries an immediate, whose arrival says that all of them are there.
 */
static uint32_t receives(const struct burst *burst)
{
	return burst->op == SELFTEST_SEND ? burst->count :
					    burst->op == SELFTEST_WRITE;
}

static enum ibv_wr_opcode opcode(enum selftest_op op, bool last)
{
	if (op == SELFTEST_WRITE)
		return last ? IBV_WR_RDMA_WRITE_WITH_IMM : IBV_WR_RDMA_WRITE;
	return op == SELFTEST_SEND ? IBV_WR_SEND : IBV_WR_RDMA_READ;
}

static bool post_receives(const struct burst *burst, struct endpoint *end)
{
	for (uint32_t i = 0; i < receives(burst); i++) {
		struct ibv_sge sge = slot_sge(end, i, burst->size);
		struct ibv_recv_wr wr = { .sg_list = &sge, .num_sge = 1 }, *bad;
		int err = ibv_post_recv(end->qp, &wr, &bad);

		if (err)
			return endpoint_refused(end, "ibv_post_recv", err);
	}
	return true;
}

/* Spins, as a job does. */
static bool await(const struct burst *burst, struct endpoint *end,
		  uint32_t count)
{
	struct silence silence = {};

	while (count) {
		struct ibv_wc wc[BURST_POLL_BATCH];
		int got = burst_poll(burst, end, wc, count);

		if (got < 0)
			return false;
		for (int i = 0; i < got; i++)
			if (wc[i].opcode == IBV_WC_RECV &&
			    !burst_check_length(burst, wc[i].byte_len))
				return false;
		count -= got;
		if (got)
			silence = (struct silence){};
		else if (!burst_endure(burst, &silence, HOPELESS_MS,
				       "no completion came"))
			return false;
	}
	return true;
}

static bool post_chain(const struct burst *burst, uint32_t first,
		       uint32_t count)
{
	const struct queue *target = &burst->far->queue;
	struct endpoint *near = burst->near;
	struct ibv_send_wr wrs[CHAIN], *bad;
	struct ibv_sge sges[CHAIN];
	int err;

	for (uint32_t i = 0; i < count; i++) {
		sges[i] = slot_sge(near, first + i, burst->size);
		wrs[i] = (struct ibv_send_wr){
			.next = i + 1 < count ? &wrs[i + 1] : NULL,
			.sg_list = &sges[i],
			.num_sge = 1,
			.opcode = opcode(burst->op,
					 first + i + 1 == burst->count),
			.send_flags = IBV_SEND_SIGNALED,
			.wr.rdma = { target->address +
					     offset_of_slot(near, first + i),
				     target->rkey },
		};
	}
	err = ibv_post_send(near->qp, wrs, &bad);
	return !err || endpoint_refused(near, "ibv_post_send", err);
}

static bool transfer(struct burst *burst)
{
	uint32_t at_once = burst->samples_ns ? 1 : burst->count;

	for (uint32_t i = 0; i < burst->count; i += at_once) {
		uint64_t start = clock_ns(CLOCK_MONOTONIC);

		for (uint32_t done = 0; done < at_once; done += CHAIN)
			if (!post_chain(burst, i + done,
					MIN(at_once - done, CHAIN)))
				return false;
		if (!await(burst, burst->near, at_once))
			return false;
		burst_took(burst, i, start);
	}
	return true;
}

bool rc_move(struct burst *burst)
{
	struct endpoint *near = burst->near, *far = burst->far;
	struct endpoint *from = burst->op == SELFTEST_READ ? far : near;
	struct endpoint *to = burst->op == SELFTEST_READ ? near : far;
	uint32_t slots = MIN(burst->count, near->test->window.value);

	for (uint32_t i = 0; i < slots; i++) {
		if (is_here(from))
			pattern_fill(slot(from, i), burst->size,
				     burst->first + i);
		if (is_here(to))
			memset(slot(to, i), 0, burst->size);
	}
	if ((is_here(far) && !post_receives(burst, far)) ||
	    !burst_wait_for(burst, far) ||
	    (is_here(near) && !transfer(burst)) ||
	    !burst_wait_for(burst, near) ||
	    (is_here(far) && !await(burst, far, receives(burst))))
		return false;
	for (uint32_t i = 0; is_here(to) && i < slots; i++)
		if (!burst_verify(burst, i, slot(to, i)))
			return false;
	burst->arrived = burst->count;
	return true;
}
