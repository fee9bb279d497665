/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Messages that move in one go. The clock stops while the bytes are made and checked,
 * as no CPU could do that at the rate of an adapter. A burst that is longer than the
 * window repeats its messages, so that the link stays busy. Each call that returns false has stopped the test with the reason.
 */
#ifndef IBV_HEALTH_SELFTEST_BURST_H
#define IBV_HEALTH_SELFTEST_BURST_H

#include "selftest/channel.h"
#include "selftest/endpoint.h"

#define BURST_POLL_BATCH 16

/* Between hosts each has the same burst, and does its own end's part of it. */
struct burst {
	const struct channel *channel;
	struct endpoint *near; /* posts the work */
	struct endpoint *far;
	enum selftest_op op;
	uint32_t size, count;
	uint64_t first; /* the number of a message decides its content */
	/* If set, they go one at a time, and this gets the time of each. */
	uint64_t *samples_ns;

	uint64_t elapsed_ns; /* known at the near end */
	uint32_t arrived;
};

/* A zeroed one has just heard something. */
struct silence {
	uint64_t since;
	unsigned int polls;
	uint64_t lasted_ms;
};

static inline bool is_here(const struct endpoint *end)
{
	return end->context;
}

/* Notes the time since start for the messages that went from index on. */
void burst_took(struct burst *burst, uint32_t index, uint64_t start_ns);
/* The other end does not go on from here until this one has come so far. */
bool burst_wait_for(const struct burst *burst, const struct endpoint *end);
bool burst_stop(const struct burst *burst, enum selftest_outcome outcome,
		const char *reason);
/* Returns how many good completions it took, or -1 with the test stopped. */
int burst_poll(const struct burst *burst, struct endpoint *end,
	       struct ibv_wc *wc, uint32_t most);
/*
 * Notes a poll that gave nothing, and stops the test once that has gone on for
 * limit_ms, or up to the deadline. It reads the clock only now and then.
 */
bool burst_endure(const struct burst *burst, struct silence *silence,
		  uint64_t limit_ms, const char *reason);
bool burst_check_length(const struct burst *burst, uint32_t len);
bool burst_verify(const struct burst *burst, uint32_t index,
		  const uint8_t *bytes);

#endif
