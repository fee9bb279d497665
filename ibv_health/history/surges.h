/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Tells a surge of an error counter from that counter's usual trickle. */
#ifndef IBV_HEALTH_HISTORY_SURGES_H
#define IBV_HEALTH_HISTORY_SURGES_H

#include "model/sample.h"

/* So much of the time before a window shows what is usual. */
#define USUAL_MS (10 * 60 * 1000ULL)

/*
 * Errors far above their counter's usual rate, or else the first after a quiet
 * minute.
 */
struct surge {
	char *device, *counter;
	struct number port;
	enum counter_grade grade;
	uint64_t from_ms, time_ms; /* the two ends of its first interval */
	uint64_t end_ms, total;
	double peak, usual; /* a second */
	bool stands_out;
	bool at_least; /* the counter was saturated or reset */
};

struct watched_counter;
struct load;

/* A zeroed one is ready. Its memory grows only with what it finds. */
struct surges {
	VEC(struct surge) found; /* by time, after surges_finish() */
	/* A counter was busy from the start, so its usual rate may lie earlier. */
	bool wants_earlier;

	struct port_samples ports;
	VEC(struct watched_counter) counters;
	VEC(struct load) loads;
};

void surges_add(struct surges *surges, const struct sample *sample);
void surges_finish(struct surges *surges);
/* Makes "by 150000 in 30 s, at up to 5000 a second; usually 1". */
char *surge_describe(const struct surge *surge);
void surges_free(struct surges *surges);

#endif
