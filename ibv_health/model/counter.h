/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Counter readings, and their arithmetic. */
#ifndef IBV_HEALTH_MODEL_COUNTER_H
#define IBV_HEALTH_MODEL_COUNTER_H

#include "base/vec.h"
#include "model/catalogue.h"
#include "model/number.h"

/* Data counters are in the device's unit here; see counter_info.scale. */
struct counter {
	char *name;
	const struct counter_info *info;
	enum source_id source;
	uint32_t file; /* in the reading process: its handle in reread.h, or 0 */
	struct number reading;
	uint64_t read_ms; /* the start of the round that brought it, on CLOCK_BOOTTIME */
	bool saturated;
	bool wide; /* in the reading process: see counter_implies_wide() */
	/* In the reading process: it was passed over, and its last rise. */
	bool rests;
	uint64_t last_rise;
	uint8_t wrap_bits; /* its width if it wraps, or 0 */
};

struct counters {
	struct counter *at;
	size_t len, cap;
};

#define MEMBER_SIZE 16
/* Whether the counter is a member's, and whose. */
bool counter_member(const char *name, char member[MEMBER_SIZE]);

/* Whether counters/ has unicast_* files, which make data counters 64 bits. */
bool counter_implies_wide(const char *name);
bool counter_is_saturated(const struct counter *counter, bool wide);

enum rise_kind {
	RISE_UNKNOWN, /* a reading is missing */
	RISE_EXACT,
	/* With these two it rose by at least the amount. */
	RISE_SATURATED,
	RISE_AFTER_RESET,
};

struct rise {
	enum rise_kind kind;
	uint64_t amount;
};

struct rise counter_rise(struct number before, const struct counter *now);

/* Takes a copy of name. */
struct counter *counters_add(struct counters *counters,
			     const struct driver *driver, const char *name,
			     enum source_id source);
struct counter *counters_find(const struct counters *counters,
			      const char *name);
/* The best readable counter for a role: 64 bits before 32, netdev last. */
const struct counter *counters_find_role(const struct counters *counters,
					 enum counter_role role);
void counters_free(struct counters *counters);

#endif
