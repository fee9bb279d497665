/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The time in milliseconds. */
#ifndef IBV_HEALTH_BASE_CLOCK_H
#define IBV_HEALTH_BASE_CLOCK_H

#include <limits.h>
#include <stdint.h>
#include <time.h>

#define MINUTE_MS (60 * 1000ULL)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static inline uint64_t clock_ms(clockid_t clock)
{
	return clock_ns(clock) / 1000000;
}

static inline uint64_t deadline_after(uint64_t ms)
{
	return clock_ms(CLOCK_MONOTONIC) + ms;
}

/* What is left until a deadline, as a timeout for poll(). */
static inline int deadline_left(uint64_t deadline)
{
	uint64_t now = clock_ms(CLOCK_MONOTONIC);

	if (now >= deadline)
		return 0;
	return deadline - now > INT_MAX ? INT_MAX : deadline - now;
}

static inline void sleep_ms(uint64_t ms)
{
	struct timespec left = { ms / 1000, ms % 1000 * 1000000 };

	while (nanosleep(&left, &left))
		;
}

#endif
