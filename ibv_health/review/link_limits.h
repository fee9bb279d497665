/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The limits by which a link is listed. None of them has met real cables. */
#ifndef IBV_HEALTH_REVIEW_LINK_LIMITS_H
#define IBV_HEALTH_REVIEW_LINK_LIMITS_H

#include <stdint.h>

#include "model/catalogue.h"

enum {
	/* Drops of its own: on two days within so many, or three within the second. */
	REPEAT_DAYS = 7,
	THIRD_DROP_DAYS = 30,
	/* Drops that it shares: on so many days within REPEAT_DAYS. */
	SHARED_DAYS = 3,

	/* Errors, as multiples of the like ports' median, or of a bad day's. */
	FAR_WORSE = 10,
	WORSE = 2,
	BAD_WHATEVER_THE_LIKES = 30,

	/* It gets worse if so many days rise in turn, by this much, to that part of a bad day. */
	RISING_DAYS = 5,
	RISING_FACTOR = 8,
	RISING_PART = 4,
	/* Or if its last week is FAR_WORSE than the weeks before. */
	RECENT_DAYS = 7,
	PAST_DAYS = 28,
};

/*
 * The rise that makes a bad day. It is 0 for a counter that is not about the cable:
 * retransmissions and discards show on a bad link's partners too.
 */
static inline uint64_t bad_day_of(const struct counter_info *info)
{
	static const uint64_t rises[GRADES] = {
		[GRADE_SYMBOL] = 1000,	  [GRADE_PCS_ERRORS] = 1000,
		[GRADE_RCV_ERRORS] = 100, [GRADE_CRC] = 100,
		[GRADE_FEC_FAILED] = 100, [GRADE_RECOVERY] = 10,
		[GRADE_FATAL] = 3,	  [GRADE_MODULE] = 3,
	};

	return rises[info->grade];
}

#endif
