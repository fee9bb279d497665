/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Waits for descriptors until a deadline or a signal that asks us to end, and
 * shows progress meanwhile if standard error is a terminal.
 */
#ifndef IBV_HEALTH_SELFTEST_WAITER_H
#define IBV_HEALTH_SELFTEST_WAITER_H

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"

struct waiter {
	int caught; /* the signal that came, or 0 */
	int signals;
	sigset_t mask_before;
	uint64_t start_ms, next_tick;
	char doing[192];
};

/* Children inherit the blocked signals, so Ctrl-C does not look like a crash. */
void waiter_start(struct waiter *waiter);
void waiter_say(struct waiter *waiter, const char *fmt, ...) PRINTF(2, 3);
/* Whether one became ready. waits has room for one more, which is ours. */
bool waiter_poll(struct waiter *waiter, struct pollfd *waits, size_t count,
		 uint64_t deadline);
bool waiter_poll_one(struct waiter *waiter, int fd, short events,
		     uint64_t deadline);
void waiter_finish(struct waiter *waiter);

#endif
