// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Lets through one call at a time of those that take the kernel's network locks. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "hostio/gate.h"
#include "hostio/stuck.h"

#define STUCK_AFTER_MS 1000
#define LOOK_AGAIN_MS 100

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t stuck_at; /* for the call that is inside, or 0 */

struct call {
	reply_ask_fn *ask;
	void *question;
};

/* False once the call that is inside counts as stuck. */
static bool enter(void)
{
	for (uint64_t wait_ms = 0;; wait_ms = LOOK_AGAIN_MS) {
		uint64_t until = clock_ms(CLOCK_REALTIME) + wait_ms, deadline;

		if (!pthread_mutex_timedlock(
			    &gate,
			    &(struct timespec){ until / 1000,
						until % 1000 * 1000000 }))
			return true;
		deadline = stuck_at;
		if (deadline && !deadline_left(deadline))
			return false;
	}
}

static int pass(void *arg, struct reply *reply)
{
	const struct call *call = arg;
	struct hostdir net;
	pid_t marked = 0;
	int err = EBUSY;

	if (!enter())
		return EBUSY;
	stuck_at = deadline_after(STUCK_AFTER_MS);
	if (hostfs_open_dir(NULL, SYS_CLASS_NET, &net) ||
	    stuck_try_enter(&net, &marked))
		err = call->ask(call->question, reply);
	hostfs_close_dir(&net);
	stuck_at = 0;
	pthread_mutex_unlock(&gate);
	return err;
}

int gate_get(const char *subject, const char *topic, reply_ask_fn *ask,
	     void *question, struct reply *reply)
{
	return reply_get(subject, topic, pass, &(struct call){ ask, question },
			 reply);
}
