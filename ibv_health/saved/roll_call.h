/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Settles which of several answers and failures stands for each node. */
#ifndef IBV_HEALTH_SAVED_ROLL_CALL_H
#define IBV_HEALTH_SAVED_ROLL_CALL_H

#include <stdint.h>

#include "base/vec.h"

struct roll_entry {
	const char *host;
	bool has_data;
	bool is_own; /* the node itself said it, and no launcher */
	uint64_t time_ms;
	const void *item;

	bool is_dropped; /* the result */
};

struct roll {
	struct roll_entry *at;
	size_t len, cap;
};

/*
 * Of one node's entries it keeps the latest with data, else its own, else the first.
 * Machines can share a name, as "localhost": are_two() tells by two items.
 */
void roll_call(struct roll *roll,
	       bool (*are_two)(const void *a, const void *b));

#endif
