/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A number that may be unknown. A zeroed one is unknown, not 0. */
#ifndef IBV_HEALTH_MODEL_NUMBER_H
#define IBV_HEALTH_MODEL_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

struct number {
	bool known;
	uint64_t value;
};

#define NUMBER_UNKNOWN ((struct number){})

static inline struct number number_of(uint64_t value)
{
	return (struct number){ .known = true, .value = value };
}

/* For interfaces in which 0 stands for unknown. */
static inline struct number number_if_nonzero(uint64_t value)
{
	return value ? number_of(value) : NUMBER_UNKNOWN;
}

static inline bool number_is(struct number number, uint64_t value)
{
	return number.known && number.value == value;
}

static inline bool number_same(struct number a, struct number b)
{
	return a.known ? number_is(b, a.value) : !b.known;
}

/* Whether both are known, and differ. */
static inline bool number_changed(struct number before, struct number now)
{
	return before.known && now.known && before.value != now.value;
}

/* Sums stop at the largest value rather than go backwards. */
static inline uint64_t add_capped(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t minus_capped(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

#endif
