// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Measures latency and bandwidth, with bursts of either transport. */
#include <sys/param.h>

#include "base/clock.h"
#include "selftest/rc.h"
#include "selftest/traffic.h"
#include "selftest/ud.h"

enum {
	MAX_SAMPLES = 10000,
	/* As often as a reliable connection tries. */
	DATAGRAM_TRIES = 7,
	/* Bursts grow until one takes this part of the time for a measurement. */
	BURSTS_AT_LEAST = 4,
};

struct totals {
	uint64_t sent, arrived, ns;
};

static bool sends_datagrams(const struct rc_test *traffic)
{
	return traffic->channel->test->transport == SELFTEST_UD;
}

static struct burst new_burst(struct rc_test *traffic, enum selftest_op op,
			      uint32_t size, uint32_t count)
{
	return (struct burst){ .channel = traffic->channel,
			       .near = &traffic->ends[traffic->near],
			       .far = &traffic->ends[!traffic->near],
			       .op = op,
			       .size = size,
			       .count = count };
}

static bool move(struct rc_test *traffic, struct burst *burst)
{
	burst->first = traffic->messages;
	burst->elapsed_ns = 0;
	burst->arrived = 0;
	traffic->messages += burst->count + 1;
	return sends_datagrams(traffic) ? ud_move(burst) : rc_move(burst);
}

bool traffic_once(struct rc_test *traffic, enum selftest_op op, uint32_t size)
{
	struct burst burst = new_burst(traffic, op, size, 1);

	for (int tries = 0; tries < DATAGRAM_TRIES; tries++) {
		if (!move(traffic, &burst))
			return false;
		if (burst.arrived)
			return true;
	}
	return burst_stop(&burst, SELFTEST_FAILED, "it was lost each time");
}

/* The near end has the clock, so it decides on each next burst. */
static bool repeat(struct rc_test *traffic, struct burst *burst, uint64_t ms,
		   struct totals *totals)
{
	uint32_t window = traffic->channel->test->window.value;
	uint64_t end = deadline_after(ms);

	while (burst->count) {
		uint32_t most = burst->samples_ns || sends_datagrams(traffic) ?
					window :
					SELFTEST_MAX_BURST;

		if (!move(traffic, burst))
			return false;
		totals->sent += burst->count;
		totals->arrived += burst->arrived;
		totals->ns += burst->elapsed_ns;
		if (burst->samples_ns) {
			burst->samples_ns += burst->count;
			most = MIN(most, MAX_SAMPLES - totals->sent);
		}
		if (2 * burst->elapsed_ns / 1000000 < ms / BURSTS_AT_LEAST)
			burst->count *= 2;
		burst->count = deadline_left(end) ? MIN(burst->count, most) : 0;
		if (!channel_tell(traffic->channel, traffic->near,
				  &burst->count, most))
			return false;
	}
	return true;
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

bool traffic_latency(struct rc_test *traffic, enum selftest_op op, uint64_t ms)
{
	struct burst burst = new_burst(traffic, op, SELFTEST_LATENCY_BYTES, 1);
	uint64_t *samples = xcalloc(MAX_SAMPLES, sizeof(*samples));
	struct totals totals = {};
	bool good;

	burst.samples_ns = samples;
	good = repeat(traffic, &burst, ms, &totals);
	if (good && is_here(burst.near))
		traffic_percentiles(samples, totals.sent,
				    &burst.near->facts->figures[op]);
	free(samples);
	return good;
}

bool traffic_bandwidth(struct rc_test *traffic, enum selftest_op op,
		       uint64_t ms)
{
	uint32_t size = sends_datagrams(traffic) ?
				traffic->ends->offer.mtu_bytes :
				SELFTEST_MESSAGE_BYTES;
	struct burst burst = new_burst(traffic, op, size, 2);
	struct totals totals = {};

	if (!repeat(traffic, &burst, ms, &totals))
		return false;
	if (is_here(burst.near))
		burst.near->facts->figures[op].bits_per_second = number_of(
			8e9 * totals.arrived * size / MAX(totals.ns, 1));
	return true;
}
