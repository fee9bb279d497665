// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lets through one call at a time of those that take the kernel's network locks. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "base/clock.h"
#include "hostio/rtnl_guard.h"
#include "hostio/stuck.h"

#define LOOK_AGAIN_MS 50
/* A call that took this long says that the next one may too. */
#define SLOW_MS 100

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t inside_until; /* of the call that is inside, or 0 */
/* Under the guard: the longest call of the round that waits until then. */
static uint64_t longest_ms, longest_until;

struct call {
	reply_ask_fn *ask;
	void *query;
	uint64_t wait_until;
};

/* Gives up at once behind a call that has outlasted an earlier round. */
static bool enter(uint64_t wait_until)
{
	for (uint64_t wait_ms = 0;; wait_ms = LOOK_AGAIN_MS) {
		uint64_t until = clock_ms(CLOCK_REALTIME) + wait_ms, other;

		if (!pthread_mutex_timedlock(
			    &guard,
			    &(struct timespec){ until / 1000,
						until % 1000 * 1000000 }))
			return true;
		other = inside_until;
		if (wait_ms && (!deadline_left(wait_until) ||
				(other && !deadline_left(other))))
			return false;
	}
}

/* A call that the deadline cut short would make its device look stuck. */
static bool has_time(uint64_t wait_until)
{
	if (longest_until != wait_until)
		longest_ms = 0;
	longest_until = wait_until;
	return longest_ms < SLOW_MS ||
	       longest_ms < (uint64_t)deadline_left(wait_until);
}

static int ask_inside(const struct call *call, struct reply *reply)
{
	uint64_t began = clock_ms(CLOCK_MONOTONIC);
	struct hostdir net;
	pid_t marked = 0;
	int err = EBUSY;

	inside_until = call->wait_until;
	if (hostfs_open_dir(NULL, SYS_CLASS_NET, &net) ||
	    stuck_try_enter(&net, &marked))
		err = call->ask(call->query, reply);
	hostfs_close_dir(&net);
	inside_until = 0;
	longest_ms = MAX(longest_ms, clock_ms(CLOCK_MONOTONIC) - began);
	return err;
}

static int pass(void *arg, struct reply *reply)
{
	const struct call *call = arg;
	int err;

	if (!enter(call->wait_until))
		return EBUSY;
	err = has_time(call->wait_until) ? ask_inside(call, reply) : EBUSY;
	pthread_mutex_unlock(&guard);
	return err;
}

int rtnl_guard_get(const char *subject, const char *topic, uint64_t wait_until,
		   reply_ask_fn *ask, void *query, struct reply *reply)
{
	return reply_get(subject, topic, pass,
			 &(struct call){ ask, query, wait_until }, reply);
}
