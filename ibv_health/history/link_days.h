/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What each link did on each day, added up from samples. */
#ifndef IBV_HEALTH_HISTORY_LINK_DAYS_H
#define IBV_HEALTH_HISTORY_LINK_DAYS_H

#include "model/sample.h"

struct link_day {
	/* These tell it from the others. */
	uint64_t day; /* since the epoch, in UTC */
	uint64_t guid; /* 0 if it is unknown */
	char *device;
	uint64_t port;
	/* The repair on that day at which it begins. Adding 0 adds to the day's last row. */
	uint64_t repaired_ms;

	uint64_t recorded_ms, down_ms;
	int64_t drops; /* below 0, it takes back one that has been saved */
	struct number rx_bytes, tx_bytes;
	struct number lowest_mbps; /* while it was Active */
	VEC(struct day_count {
		char *name;
		uint64_t rise;
		bool at_least;
	})
	errors;
};

/* In no order, but for the rows of one link and day. */
struct link_days {
	struct link_day *at;
	size_t len, cap;
};

/* The row lasts only for the call. */
typedef void link_day_fn(void *context, const struct link_day *row);

void link_days_add_sample(struct link_days *days, const struct sample *sample);
/* Adds what is in a row to the one with its key, which is made if need be. */
void link_days_add(struct link_days *days, const struct link_day *row);
/* The same as a link_day_fn. */
void link_days_take(void *days, const struct link_day *row);
/* Looks at index hint first. NULL if the link does not count that. */
struct day_count *link_day_find_error(const struct link_day *row,
				      const char *name, size_t hint);
void link_day_free(struct link_day *row);
void link_days_free(struct link_days *days);

#endif
