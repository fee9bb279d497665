// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Waits for descriptors until a deadline or a signal, and shows progress. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/signals.h"
#include "base/text.h"
#include "selftest/waiter.h"

#define TICK_MS 200
#define CLEAR_LINE "\r\033[K"

void waiter_start(struct waiter *waiter)
{
	*waiter = (struct waiter){
		.shows_progress = isatty(STDERR_FILENO) &&
				  !text_equal(getenv("TERM"), "dumb"),
		.start_ms = clock_ms(CLOCK_MONOTONIC),
	};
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
	if (!waiter->shows_progress)
		return left;
	if (!deadline_left(waiter->next_tick)) {
		fputs(CLEAR_LINE, stderr);
		text_print(stderr, waiter->doing);
		fprintf(stderr, " (%.1f s)",
			(clock_ms(CLOCK_MONOTONIC) - waiter->start_ms) / 1e3);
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
	if (waiter->shows_progress)
		fputs(CLEAR_LINE, stderr);
	close(waiter->signals);
	sigprocmask(SIG_SETMASK, &waiter->mask_before, NULL);
}
