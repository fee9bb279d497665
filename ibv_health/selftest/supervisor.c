// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs the traffic test in a child, which sends its state at each step. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/signals.h"
#include "base/text.h"
#include "reader/child.h"
#include "selftest/run.h"
#include "selftest/supervisor.h"

enum {
	CHANNEL_FD = STDERR_FILENO + 1,
	TICK_MS = 200,
	/* The child's own report of a silent link must come before we give up. */
	REPORT_MS = 100,
	/* How long the kernel gets to free a killed child's objects. */
	RELEASE_MS = 2000,
};

_Static_assert(sizeof(struct selftest) <= PIPE_BUF, "one write, one read");

static void publish(const struct selftest *test)
{
	if (file_write_all(CHANNEL_FD, test, sizeof(*test)))
		_exit(1);
}

static void __attribute__((noreturn))
be_child(struct selftest *test, const struct selftest_plan *plan, int fd)
{
	/*
	 * A dying process's files are released from the highest down. So once
	 * the lowest has closed, the devices have too, and reaping cannot block.
	 */
	if (fd != CHANNEL_FD && (dup2(fd, CHANNEL_FD) < 0 || close(fd)))
		_exit(1);
	selftest_run(test, plan);
	_exit(0);
}

static bool wants_progress(void)
{
	return isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
}

static void show_progress(const struct selftest *test, uint64_t start)
{
	fprintf(stderr, "\r\033[K[%u/%u] %s (%.1f s)", test->step + 1,
		SELFTEST_STEPS, selftest_step_text(test->step),
		(clock_ms(CLOCK_MONOTONIC) - start) / 1e3);
}

/* Returns the signal that came first, or 0. */
static int follow(struct selftest *test, int channel, int signals,
		  uint64_t deadline)
{
	struct pollfd waits[] = { { .fd = channel, .events = POLLIN },
				  { .fd = signals, .events = POLLIN } };
	uint64_t start = clock_ms(CLOCK_MONOTONIC);
	struct signalfd_siginfo caught = {};
	bool progress = wants_progress();
	struct selftest update;

	for (;;) {
		int left = deadline_left(deadline);

		if (progress)
			show_progress(test, start);
		if (poll(waits, 2, progress ? MIN(left, TICK_MS) : left) <= 0) {
			if (left)
				continue;
			selftest_stop(test, SELFTEST_OUT_OF_TIME,
				      "the timeout came first");
			break;
		}
		if (waits[1].revents &&
		    read(signals, &caught, sizeof(caught)) > 0) {
			selftest_stop(test, SELFTEST_ABORTED,
				      "got a signal: %s",
				      strsignal(caught.ssi_signo));
			break;
		}
		if (read(channel, &update, sizeof(update)) != sizeof(update)) {
			selftest_stop(test, SELFTEST_ABORTED,
				      "the testing process died");
			break;
		}
		*test = update;
	}
	if (progress)
		fputs("\r\033[K", stderr);
	return caught.ssi_signo;
}

static void end_child(pid_t child, int channel, uint64_t deadline)
{
	struct pollfd hangup = { .fd = channel };

	kill(child, SIGKILL);
	poll(&hangup, 1, MIN(deadline_left(deadline), RELEASE_MS));
	child_end(child, channel);
}

int selftest_supervise(struct selftest *test, uint64_t duration_ms,
		       uint64_t deadline)
{
	const struct selftest_plan plan = {
		.duration_ms = duration_ms,
		.deadline =
			deadline - MIN(REPORT_MS, deadline_left(deadline) / 4),
		.publish = publish,
	};
	sigset_t before;
	/* Blocked in the child too, so that Ctrl-C does not look like its crash. */
	int signals = catch_ending_signals(&before), fds[2] = { -1, -1 },
	    caught = 0;
	pid_t child = -1;

	if (!pipe2(fds, O_CLOEXEC))
		child = child_fork(&fds[1]);
	if (!child)
		be_child(test, &plan, fds[1]);
	if (child < 0)
		selftest_stop(test, SELFTEST_ABORTED,
			      "cannot start the testing process: %s",
			      strerror(errno));
	if (fds[1] >= 0)
		close(fds[1]);
	if (child > 0) {
		caught = follow(test, fds[0], signals, deadline);
		end_child(child, fds[0], deadline);
	} else if (fds[0] >= 0) {
		close(fds[0]);
	}
	close(signals);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return caught;
}
