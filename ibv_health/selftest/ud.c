// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Moves a burst as datagrams. A send completes whether or not it arrives, so the
 * far end answers the last one, and the clock runs until that answer is back.
 * The immediate holds a datagram's kind and its number.
 */
#include <endian.h>

#include "base/clock.h"
#include "selftest/pattern.h"
#include "selftest/ud.h"

enum {
	/* A receive begins with room for the global route header. */
	GRH_BYTES = 40,
	/* The buffer is a window of cells to send from, then those to receive in. */
	CELL_BYTES = 8192,
	NUMBER_BITS = 30,
	NUMBER_MASK = (1 << NUMBER_BITS) - 1,
	PROBE_MS = 100,
	HOPELESS_MS = 3000,
	/* EFA may deliver a datagram after the one that was answered. */
	STRAGGLER_MS = 10,
	POLLS_PER_GLANCE = 1024,
};

enum datagram_kind {
	KIND_DATA,
	KIND_LAST_DATA,
	KIND_PROBE, /* asks for an answer, as the last data or its answer may be lost */
	KIND_ANSWER,
};

struct flight {
	struct burst *burst;
	uint32_t awaited; /* the number whose answer the near end waits for */
	bool answered;
	/* Where each message is at the far end; 0 until it has arrived. */
	uint32_t cells[SELFTEST_MAX_WINDOW];
};

static uint8_t *cell(const struct endpoint *end, size_t index)
{
	return end->buffer + index * CELL_BYTES;
}

static bool post_receive(struct endpoint *end, uint32_t index)
{
	struct ibv_sge sge = { (uintptr_t)cell(end, index), CELL_BYTES,
			       end->mr->lkey };
	struct ibv_recv_wr *bad,
		wr = { .wr_id = index, .sg_list = &sge, .num_sge = 1 };
	int err = ibv_post_recv(end->qp, &wr, &bad);

	return !err || endpoint_refused(end, "ibv_post_recv", err);
}

bool ud_start(struct endpoint *end)
{
	uint32_t window = end->test->window.value;

	for (uint32_t i = 0; i < ENDPOINT_DEPTH(window); i++)
		if (!post_receive(end, window + i))
			return false;
	return true;
}

static bool post_send(const struct burst *burst, struct endpoint *end,
		      enum datagram_kind kind, uint32_t number)
{
	const struct endpoint *to =
		end == burst->near ? burst->far : burst->near;
	bool data = kind <= KIND_LAST_DATA;
	struct ibv_sge sge = {
		(uintptr_t)cell(end,
				data ? (uint32_t)(number - burst->first) : 0),
		data ? burst->size : 1, end->mr->lkey
	};
	struct ibv_send_wr wr = {
		.sg_list = &sge,
		.num_sge = 1,
		.opcode = IBV_WR_SEND_WITH_IMM,
		.send_flags = IBV_SEND_SIGNALED,
		.imm_data = htobe32((uint32_t)kind << NUMBER_BITS |
				    (number & NUMBER_MASK)),
		.wr.ud = { end->ah, to->queue.qp_num, ENDPOINT_QKEY },
	};
	struct ibv_send_wr *bad;
	int err;

	/* The next probe makes up for it. */
	if (!data && end->sending >= ENDPOINT_DEPTH(end->test->window.value))
		return true;
	end->sending++;
	err = ibv_post_send(end->qp, &wr, &bad);
	return !err || endpoint_refused(end, "ibv_post_send", err);
}

/* Keeps this burst's data, and frees the cell of anything else. */
static bool receive(struct flight *flight, struct endpoint *end,
		    const struct ibv_wc *wc)
{
	struct burst *burst = flight->burst;
	enum datagram_kind kind = be32toh(wc->imm_data) >> NUMBER_BITS;
	uint32_t number = be32toh(wc->imm_data) & NUMBER_MASK;
	uint32_t index = (number - burst->first) & NUMBER_MASK;

	if (!(wc->wc_flags & IBV_WC_WITH_IMM))
		return post_receive(end, wc->wr_id);
	if (end == burst->near) {
		flight->answered |=
			kind == KIND_ANSWER && number == flight->awaited;
		return post_receive(end, wc->wr_id);
	}
	if ((kind == KIND_LAST_DATA || kind == KIND_PROBE) &&
	    !post_send(burst, end, KIND_ANSWER, number))
		return false;
	if (kind > KIND_LAST_DATA || index >= burst->count ||
	    flight->cells[index])
		return post_receive(end, wc->wr_id);
	flight->cells[index] = wc->wr_id;
	burst->arrived++;
	return burst_check_length(burst, wc->byte_len - GRH_BYTES);
}

/* Returns how many completions an end on this host had, or -1. */
static int serve(struct flight *flight, struct endpoint *end)
{
	struct ibv_wc wc[BURST_POLL_BATCH];
	int got = is_here(end) ?
			  burst_poll(flight->burst, end, wc, BURST_POLL_BATCH) :
			  0;

	for (int i = 0; i < got; i++) {
		if (!(wc[i].opcode & IBV_WC_RECV))
			end->sending--;
		else if (!receive(flight, end, &wc[i]))
			return -1;
	}
	return got;
}

static bool await_answer(struct flight *flight, uint32_t number)
{
	struct burst *burst = flight->burst;
	struct silence silence = {};
	uint64_t probe_ms = PROBE_MS;

	flight->awaited = number & NUMBER_MASK;
	flight->answered = false;
	while (!flight->answered || burst->near->sending) {
		if (serve(flight, burst->far) < 0 ||
		    serve(flight, burst->near) < 0 ||
		    !burst_endure(burst, &silence, HOPELESS_MS,
				  "no answer came"))
			return false;
		if (silence.lasted_ms < probe_ms)
			continue;
		probe_ms = silence.lasted_ms + PROBE_MS;
		if (!post_send(burst, burst->near, KIND_PROBE, number))
			return false;
	}
	return true;
}

static bool transfer(struct flight *flight)
{
	struct burst *burst = flight->burst;
	uint32_t at_once = burst->samples_ns ? 1 : burst->count;
	uint32_t spare = burst->first + burst->count;

	/* The clock must not run while the far end is still waking up. */
	if (!post_send(burst, burst->near, KIND_PROBE, spare) ||
	    !await_answer(flight, spare))
		return false;
	for (uint32_t i = 0; i < burst->count; i += at_once) {
		uint32_t last = burst->first + i + at_once - 1;
		uint64_t start = clock_ns(CLOCK_MONOTONIC);

		for (uint32_t number = burst->first + i; number != last;
		     number++)
			if (!post_send(burst, burst->near, KIND_DATA, number))
				return false;
		if (!post_send(burst, burst->near, KIND_LAST_DATA, last) ||
		    !await_answer(flight, last))
			return false;
		burst_took(burst, i, start);
	}
	return true;
}

/* For a far end whose near end is on the other host. */
static bool answer_until_done(struct flight *flight)
{
	const struct channel *channel = flight->burst->channel;

	do {
		for (int i = 0; i < POLLS_PER_GLANCE; i++)
			if (serve(flight, flight->burst->far) < 0)
				return false;
	} while (!channel_is_ready(channel) &&
		 deadline_left(channel->deadline));
	return true;
}

static bool collect(struct flight *flight)
{
	uint64_t deadline = deadline_after(STRAGGLER_MS);
	struct burst *burst = flight->burst;

	while (burst->arrived < burst->count) {
		int got = serve(flight, burst->far);

		if (got < 0)
			return false;
		if (!got && !deadline_left(deadline))
			break;
	}
	for (uint32_t i = 0; i < burst->count; i++) {
		uint8_t *bytes = cell(burst->far, flight->cells[i]) + GRH_BYTES;

		if (!flight->cells[i])
			continue;
		if (!burst_verify(burst, i, bytes))
			return false;
		memset(bytes, 0, burst->size);
		if (!post_receive(burst->far, flight->cells[i]))
			return false;
	}
	return true;
}

bool ud_move(struct burst *burst)
{
	struct selftest *test = burst->channel->test;
	struct flight flight = { .burst = burst };

	for (uint32_t i = 0; is_here(burst->near) && i < burst->count; i++)
		pattern_fill(cell(burst->near, i), burst->size,
			     burst->first + i);
	if (!burst_wait_for(burst, burst->far) ||
	    !(is_here(burst->near) ? transfer(&flight) :
				     answer_until_done(&flight)) ||
	    !burst_wait_for(burst, burst->near))
		return false;
	if (is_here(burst->far)) {
		if (!collect(&flight))
			return false;
		test->datagrams += burst->count;
		test->lost_datagrams += burst->count - burst->arrived;
	}
	return channel_tell(burst->channel, endpoint_index(burst->far),
			    &burst->arrived, burst->count);
}
