// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Waits for descriptors until a deadline or a signal, and shows progress. */
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/progress.h"
#include "base/signals.h"
#include "selftest/waiter.h"

#define TICK_MS 200

void waiter_start(struct waiter *waiter)
{
	*waiter = (struct waiter){ .start_ms = clock_ms(CLOCK_MONOTONIC) };
	waiter->signals = catch_ending_signals(&waiter->mask_before);
}

void waiter_say(struct waiter *waiter, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	vsnprintf(waiter->doing, sizeof(waiter->doing), fmt, ap);
	va_end(ap);
	waiter->next_tick = 0;
}

/* Returns how long the next poll may take. */
static int show_progress(struct waiter *waiter, int left)
{
	if (!deadline_left(waiter->next_tick)) {
		progress_show("%s (%.1f s)", waiter->doing,
			      (clock_ms(CLOCK_MONOTONIC) - waiter->start_ms) /
				      1e3);
		waiter->next_tick = deadline_after(TICK_MS);
	}
	return MIN(left, TICK_MS);
}

bool waiter_poll(struct waiter *waiter, struct pollfd *waits, size_t count,
		 uint64_t deadline)
{
	struct signalfd_siginfo caught;

	waits[count] =
		(struct pollfd){ .fd = waiter->signals, .events = POLLIN };
	for (int left; !waiter->caught && (left = deadline_left(deadline));) {
		if (poll(waits, count + 1, show_progress(waiter, left)) <= 0)
			continue;
		if (!waits[count].revents)
			return true;
		if (read(waiter->signals, &caught, sizeof(caught)) > 0)
			waiter->caught = caught.ssi_signo;
	}
	return false;
}

bool waiter_poll_one(struct waiter *waiter, int fd, short events,
		     uint64_t deadline)
{
	struct pollfd waits[2] = { { .fd = fd, .events = events } };

	return waiter_poll(waiter, waits, 1, deadline);
}

void waiter_finish(struct waiter *waiter)
{
	progress_clear();
	close(waiter->signals);
	sigprocmask(SIG_SETMASK, &waiter->mask_before, NULL);
}
