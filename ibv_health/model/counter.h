/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Counter readings, what is known about each counter, and their arithmetic. */
#ifndef IBV_HEALTH_MODEL_COUNTER_H
#define IBV_HEALTH_MODEL_COUNTER_H

#include "base/vec.h"
#include "model/number.h"
#include "model/source.h"

/* Data counters are in the device's unit here; see counter_info.scale. */
struct counter {
	char *name;
	const struct counter_info *info;
	enum source_id source;
	struct number reading;
	bool saturated;
};

struct counters {
	struct counter *at;
	size_t len, cap;
};

enum counter_unit {
	UNIT_EVENTS,
	UNIT_PACKETS,
	UNIT_BYTES,
	UNIT_GAUGE, /* a level, which may fall */
};

/* Counters that stand for all of a port's traffic. */
enum counter_role {
	ROLE_NONE,
	ROLE_RX_BYTES,
	ROLE_TX_BYTES,
	ROLE_RX_PACKETS,
	ROLE_TX_PACKETS,
};

/* What a rise means. */
enum counter_grade {
	GRADE_NONE,
	GRADE_NOTED, /* an error that is shown but has no limit */
	GRADE_FATAL,
	GRADE_SYMBOL,
	GRADE_RECOVERY,
	GRADE_RCV_ERRORS,
	GRADE_DISCARDS,
	GRADE_LOSS,
	GRADE_CRC,
	GRADE_FAILED_WORK,
	GRADE_LINK_DOWN,
	GRADE_ADMIN_QUEUE,
};

struct counter_info {
	const char *name;
	enum counter_grade grade;
	/* Its width, or 0 for 64. Under counters/ it stops, elsewhere it wraps. */
	unsigned int bits;
	enum counter_unit unit;
	/* Base units in one count: 4 for InfiniBand's data counters. */
	unsigned int scale;
	enum counter_role role;
};

/* Never NULL: a counter that is not in the catalogue goes by its name. */
const struct counter_info *counter_info(const char *name);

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
struct counter *counters_add(struct counters *counters, const char *name,
			     enum source_id source);
struct counter *counters_find(const struct counters *counters,
			      const char *name);
/* The best readable counter for a role: 64 bits before 32, netdev last. */
const struct counter *counters_find_role(const struct counters *counters,
					 enum counter_role role);
void counters_free(struct counters *counters);

#endif
