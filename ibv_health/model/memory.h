/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What one judgement keeps for the next: last readings and recent link drops. */
#ifndef IBV_HEALTH_MODEL_MEMORY_H
#define IBV_HEALTH_MODEL_MEMORY_H

#include "model/counter.h"

struct drop {
	uint64_t time_ms;
	uint64_t count;
};

/* A port, or with no port number the device's own counters. */
struct remembered {
	char *device; /* an identity that outlives a rename */
	struct number port;
	uint64_t time_ms;
	bool up;
	struct counters counters;
	VEC(struct drop) drops; /* oldest first */
};

/* A zeroed one is empty. Times are on CLOCK_BOOTTIME, so within one boot. */
struct memory {
	char *boot_id;
	VEC(struct remembered) ports;
};

/* memory_find() needs them sorted, and returns NULL for a port it lacks. */
void memory_sort(struct memory *memory);
struct remembered *memory_find(const struct memory *memory, const char *device,
			       struct number port);

void remembered_free(struct remembered *port);
void memory_free(struct memory *memory);

#endif
