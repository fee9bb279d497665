// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What bursts of every transport share: waiting, checking and failing. */
#include <errno.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "selftest/burst.h"
#include "selftest/pattern.h"

enum {
	POLLS_PER_CLOCK = 1024,
	/* So long without a completion is a dead path, not a short timeout. */
	SILENCE_MS = 1000,
};

void burst_took(struct burst *burst, uint32_t index, uint64_t start_ns)
{
	uint64_t ns = clock_ns(CLOCK_MONOTONIC) - start_ns;

	burst->elapsed_ns += ns;
	if (burst->samples_ns)
		burst->samples_ns[index] = ns;
}

bool burst_wait_for(const struct burst *burst, const struct endpoint *end)
{
	return channel_tell(burst->channel, endpoint_index(end),
			    &(uint32_t){ 0 }, 0);
}

bool burst_stop(const struct burst *burst, enum selftest_outcome outcome,
		const char *reason)
{
	struct selftest *test = burst->channel->test;

	test->end = endpoint_index(burst->near);
	return selftest_stop(test, outcome, "%s of %u byte%s: %s",
			     selftest_op_text(burst->op), burst->size,
			     plural(burst->size), reason);
}

int burst_poll(const struct burst *burst, struct endpoint *end,
	       struct ibv_wc *wc, uint32_t most)
{
	int got = ibv_poll_cq(end->cq, MIN(most, BURST_POLL_BATCH), wc);

	if (got < 0) {
		endpoint_refused(end, "ibv_poll_cq", EIO);
		return -1;
	}
	for (int i = 0; i < got; i++) {
		if (wc[i].status == IBV_WC_SUCCESS)
			continue;
		burst_stop(burst, SELFTEST_FAILED,
			   ibv_wc_status_str(wc[i].status));
		return -1;
	}
	return got;
}

bool burst_endure(const struct burst *burst, struct silence *silence,
		  uint64_t limit_ms, const char *reason)
{
	uint64_t now;

	if (++silence->polls % POLLS_PER_CLOCK)
		return true;
	now = clock_ms(CLOCK_MONOTONIC);
	silence->since = silence->since ?: now;
	silence->lasted_ms = now - silence->since;
	if (now < burst->channel->deadline && silence->lasted_ms < limit_ms)
		return true;
	return burst_stop(burst,
			  silence->lasted_ms >= SILENCE_MS ?
				  SELFTEST_FAILED :
				  SELFTEST_OUT_OF_TIME,
			  reason);
}

bool burst_check_length(const struct burst *burst, uint32_t len)
{
	return len == burst->size ||
	       burst_stop(burst, SELFTEST_CORRUPT,
			  "it arrived with another length");
}

bool burst_verify(const struct burst *burst, uint32_t index,
		  const uint8_t *bytes)
{
	size_t good = pattern_check(bytes, burst->size, burst->first + index);
	char reason[64];

	burst->channel->test->verified_bytes += good;
	if (good == burst->size)
		return true;
	snprintf(reason, sizeof(reason), "the byte at offset %zu is wrong",
		 good);
	return burst_stop(burst, SELFTEST_CORRUPT, reason);
}
