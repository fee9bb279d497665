// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Moves messages in bursts. Each message of a burst has memory of its own, so
 * the clock can stop while the bytes are made and checked: no CPU could do that
 * at the rate of an adapter.
 */
#include <errno.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "selftest/pattern.h"
#include "selftest/traffic.h"

enum {
	MAX_SAMPLES = 10000,
	POLL_BATCH = 16,
	POLLS_PER_CLOCK = 1024,
	/* So long without a completion is a dead path, not a short timeout. */
	SILENCE_MS = 1000,
	/* And so long is not worth waiting out, however long the timeout. */
	HOPELESS_MS = 10000,
	/* Bursts grow until one takes this part of the time for a measurement. */
	BURSTS_AT_LEAST = 4,
};

struct burst {
	struct traffic *traffic;
	enum selftest_op op;
	uint32_t size, count;
	uint64_t elapsed_ns;
};

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static bool stop(const struct burst *burst, enum selftest_outcome outcome,
		 const char *reason)
{
	return selftest_stop(burst->traffic->test, outcome,
			     "%s of %u byte%s: %s", selftest_op_text(burst->op),
			     burst->size, plural(burst->size), reason);
}

static uint8_t *slot(const struct endpoint *end, size_t index)
{
	return end->buffer + index * SELFTEST_MESSAGE_BYTES;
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

static bool check_completion(const struct burst *burst, const struct ibv_wc *wc)
{
	if (wc->status != IBV_WC_SUCCESS)
		return stop(burst, SELFTEST_FAILED,
			    ibv_wc_status_str(wc->status));
	if (wc->opcode == IBV_WC_RECV && wc->byte_len != burst->size)
		return stop(burst, SELFTEST_CORRUPT,
			    "it arrived with another length");
	return true;
}

/* Spins, as a job does, and reads the clock only when nothing happens. */
static bool await(const struct burst *burst, struct endpoint *end,
		  uint32_t count)
{
	uint64_t quiet_since = 0, now;
	unsigned int idle = 0;

	while (count) {
		struct ibv_wc wc[POLL_BATCH];
		int got = ibv_poll_cq(end->cq, MIN(count, POLL_BATCH), wc);

		if (got < 0)
			return endpoint_refused(end, "ibv_poll_cq", EIO);
		for (int i = 0; i < got; i++)
			if (!check_completion(burst, &wc[i]))
				return false;
		count -= got;
		if (got)
			quiet_since = 0;
		if (got || ++idle % POLLS_PER_CLOCK)
			continue;
		now = clock_ms(CLOCK_MONOTONIC);
		quiet_since = quiet_since ?: now;
		if (now >= burst->traffic->deadline ||
		    now - quiet_since >= HOPELESS_MS)
			return stop(burst,
				    now - quiet_since >= SILENCE_MS ?
					    SELFTEST_FAILED :
					    SELFTEST_OUT_OF_TIME,
				    "no completion came");
	}
	return true;
}

static bool transfer(struct burst *burst)
{
	struct endpoint *near = burst->traffic->ends, *far = near + 1;
	struct ibv_send_wr wrs[TRAFFIC_MAX_WINDOW], *bad;
	struct ibv_sge sges[TRAFFIC_MAX_WINDOW];
	uint64_t start;
	int err;

	for (uint32_t i = 0; i < burst->count; i++) {
		bool last = i + 1 == burst->count;

		sges[i] = slot_sge(near, i, burst->size);
		wrs[i] = (struct ibv_send_wr){
			.next = last ? NULL : &wrs[i + 1],
			.sg_list = &sges[i],
			.num_sge = 1,
			.opcode = opcode(burst->op, last),
			.send_flags = IBV_SEND_SIGNALED,
			.wr.rdma = { (uintptr_t)slot(far, i), far->mr->rkey },
		};
	}
	if (!post_receives(burst, far))
		return false;

	start = now_ns();
	err = ibv_post_send(near->qp, wrs, &bad);
	if (err)
		return endpoint_refused(near, "ibv_post_send", err);
	if (!await(burst, near, burst->count))
		return false;
	burst->elapsed_ns = now_ns() - start;
	return await(burst, far, receives(burst));
}

static bool run_burst(struct burst *burst)
{
	struct traffic *traffic = burst->traffic;
	bool reading = burst->op == SELFTEST_READ;
	const struct endpoint *from = &traffic->ends[reading];
	const struct endpoint *to = &traffic->ends[!reading];

	for (uint32_t i = 0; i < burst->count; i++) {
		pattern_fill(slot(from, i), burst->size, traffic->messages + i);
		memset(slot(to, i), 0, burst->size);
	}
	if (!transfer(burst))
		return false;
	for (uint32_t i = 0; i < burst->count; i++) {
		size_t good = pattern_check(slot(to, i), burst->size,
					    traffic->messages++);
		char reason[64];

		traffic->test->verified_bytes += good;
		if (good == burst->size)
			continue;
		snprintf(reason, sizeof(reason),
			 "the byte at offset %zu is wrong", good);
		return stop(burst, SELFTEST_CORRUPT, reason);
	}
	return true;
}

bool traffic_once(struct traffic *traffic, enum selftest_op op, uint32_t size)
{
	struct burst burst = { traffic, op, size, 1, 0 };

	return run_burst(&burst);
}

static int compare_samples(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return ORDER(*x, *y);
}

void traffic_percentiles(uint64_t *samples_ns, size_t count,
			 struct selftest_figures *figures)
{
	qsort(samples_ns, count, sizeof(*samples_ns), compare_samples);
	figures->samples = number_of(count);
	figures->median_ns = number_of(samples_ns[(count - 1) / 2]);
	figures->p99_ns = number_of(samples_ns[(count * 99 - 1) / 100]);
}

bool traffic_latency(struct traffic *traffic, enum selftest_op op, uint64_t ms)
{
	struct burst burst = { traffic, op, SELFTEST_LATENCY_BYTES, 1, 0 };
	uint64_t *samples = xcalloc(MAX_SAMPLES, sizeof(*samples));
	uint64_t end = deadline_after(ms);
	size_t count = 0;
	bool good;

	do {
		good = run_burst(&burst);
		samples[count++] = burst.elapsed_ns;
	} while (good && count < MAX_SAMPLES && deadline_left(end));
	if (good)
		traffic_percentiles(samples, count,
				    &traffic->test->figures[op]);
	free(samples);
	return good;
}

bool traffic_bandwidth(struct traffic *traffic, enum selftest_op op,
		       uint64_t ms)
{
	struct burst burst = { traffic, op, SELFTEST_MESSAGE_BYTES, 2, 0 };
	uint64_t end = deadline_after(ms), bytes = 0, ns = 0;

	do {
		if (!run_burst(&burst))
			return false;
		bytes += (uint64_t)burst.count * burst.size;
		ns += burst.elapsed_ns;
		if (2 * burst.elapsed_ns / 1000000 < ms / BURSTS_AT_LEAST)
			burst.count = MIN(2 * burst.count,
					  traffic->test->window.value);
	} while (deadline_left(end));
	traffic->test->figures[op].bits_per_second =
		number_of(8e9 * bytes / MAX(ns, 1));
	return true;
}
