// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The host's clocks. */
#include <time.h>
#include <unistd.h>

#include "sim.h"

struct reading {
	u64 ns, ticks;
};

static u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

u64 now_ms(void)
{
	return now_ns() / 1000000;
}

/* Both clocks at one moment: a reading that was interrupted is taken again. */
static struct reading read_clocks(void)
{
	struct reading reading;

	do {
		reading.ns = now_ns();
		reading.ticks = __builtin_ia32_rdtsc();
	} while (now_ns() - reading.ns > 50000);
	return reading;
}

/* An emulated CPU's time stamp counter runs as the host's does. */
u64 tsc_khz(void)
{
	struct reading first = read_clocks(), last;

	usleep(100000);
	last = read_clocks();
	return (last.ticks - first.ticks) * 1000000 / (last.ns - first.ns);
}
