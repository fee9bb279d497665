// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Runs the traffic test in a child, which sends its state at each step, and
 * passes messages between it and the peer. The child never holds the peer's
 * socket, so one that is stuck or dead costs one rail and not the rest.
 */
#include <errno.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "reader/child.h"
#include "selftest/run.h"
#include "selftest/supervisor.h"

enum {
	CHANNEL_FD = STDERR_FILENO + 1,
	/* The child's own report of a silent link must come before we give up. */
	REPORT_MS = 100,
	/* How long the kernel gets to free a killed child's objects. */
	RELEASE_MS = 2000,
};

static void __attribute__((noreturn))
be_child(const struct supervision *job, int fd)
{
	const struct channel channel = {
		.test = job->test,
		.fd = CHANNEL_FD,
		.side = job->peer ? job->peer->rails->side : 0,
		.deadline = job->deadline -
			    MIN(REPORT_MS, deadline_left(job->deadline) / 4),
	};

	/*
	 * A dying process's files are released from the highest down. So once
	 * the lowest has closed, the devices have too, and reaping cannot block.
	 */
	if (fd != CHANNEL_FD && (dup2(fd, CHANNEL_FD) < 0 || close(fd)))
		_exit(1);
	selftest_run(&channel, job->duration_ms);
	_exit(0);
}

static void show_step(const struct supervision *job)
{
	const struct selftest *test = job->test;

	waiter_say(job->waiter, "%s%s[%u/%u] %s",
		   job->peer ? test->ends[job->peer->rails->side].device : "",
		   job->peer ? " " : "", test->step + 1, SELFTEST_STEPS,
		   selftest_step_text(test->step));
}

static bool peer_is_lost(const struct supervision *job)
{
	return selftest_stop(job->test, SELFTEST_DESERTED, "the peer was lost");
}

static bool hear_child(struct supervision *job, int channel)
{
	struct message message;
	ssize_t got = read(channel, &message, sizeof(message));

	/* It ended with a message unread. What it sent is still to come. */
	if (got < 0 && errno == ECONNRESET)
		return true;
	if (got != sizeof(message))
		return selftest_stop(job->test, SELFTEST_ABORTED,
				     "the testing process died");
	if (message.type != MESSAGE_RESULT)
		return peer_send(job->peer, &message) || peer_is_lost(job);
	*job->test = message.result;
	show_step(job);
	return true;
}

static bool hear_peer(struct supervision *job, int channel)
{
	struct message message;
	bool whole;

	if (!peer_take(job->peer, &message, &whole))
		return false;
	if (!whole)
		return true;
	if (message.type == MESSAGE_RESULT) {
		job->peers_result = message.result;
		shutdown(channel, SHUT_WR);
		return true;
	}
	/* The two ends keep in step, so a full channel is a flood. */
	return send(channel, &message, sizeof(message),
		    MSG_DONTWAIT | MSG_NOSIGNAL) >= 0 ||
	       errno != EAGAIN || peer_out_of_step(job->peer);
}

static bool follow(struct supervision *job, int channel)
{
	bool hears_peer =
		job->peer && job->peers_result.outcome == SELFTEST_RUNNING;
	struct pollfd waits[3] = {
		{ .fd = channel, .events = POLLIN },
		{ .fd = hears_peer ? job->peer->fd : -1, .events = POLLIN },
	};

	if (waiter_poll(job->waiter, waits, 2, job->deadline))
		return waits[0].revents ?
			       hear_child(job, channel) :
			       hear_peer(job, channel) || peer_is_lost(job);
	if (job->waiter->caught)
		return selftest_stop(job->test, SELFTEST_ABORTED,
				     "got a signal: %s",
				     strsignal(job->waiter->caught));
	return selftest_stop(job->test, SELFTEST_OUT_OF_TIME,
			     "the timeout came first");
}

static void end_child(pid_t child, int channel, uint64_t deadline)
{
	struct pollfd hangup = { .fd = channel };

	kill(child, SIGKILL);
	poll(&hangup, 1, MIN(deadline_left(deadline), RELEASE_MS));
	child_end(child, channel);
}

void selftest_supervise(struct supervision *job)
{
	int fds[2] = { -1, -1 };
	pid_t child = -1;

	if (!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, fds))
		child = child_fork(&fds[1]);
	if (!child)
		be_child(job, fds[1]);
	if (child < 0)
		selftest_stop(job->test, SELFTEST_ABORTED,
			      "cannot start the testing process: %s",
			      strerror(errno));
	if (fds[1] >= 0)
		close(fds[1]);
	if (child > 0) {
		show_step(job);
		while (follow(job, fds[0]))
			;
		end_child(child, fds[0], job->deadline);
	} else if (fds[0] >= 0) {
		close(fds[0]);
	}
}
