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
	/* Under counters/ it stops at all ones of this width; 0 for 64 bits. */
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

enum delta_kind {
	DELTA_UNKNOWN, /* a reading is missing */
	DELTA_EXACT,
	DELTA_SATURATED, /* it rose by at least the amount */
	DELTA_RESET, /* someone cleared it */
};

struct delta {
	enum delta_kind kind;
	uint64_t amount;
};

struct delta counter_delta(struct number before, const struct counter *now);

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
