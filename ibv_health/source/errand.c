// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A read of what a user controls, on a thread that can be left behind. */
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/vec.h"
#include "source/errand.h"

enum {
	PATIENCE_MS = 1000,
	MAX_STUCK = 16,
	THREAD_STACK = 512 * 1024,
};

struct errand {
	void (*run)(void *arg), (*release)(void *arg);
	void *arg;
	char *owner;
	pthread_t thread;
	int ended; /* an eventfd */
};

static VEC(struct errand *) stuck;

static void *work(void *arg)
{
	struct errand *errand = arg;

	errand->run(errand->arg);
	eventfd_write(errand->ended, 1);
	return NULL;
}

static bool has_ended(const struct errand *errand, int wait_ms)
{
	return poll(&(struct pollfd){ errand->ended, POLLIN, 0 }, 1, wait_ms) >
	       0;
}

static void dispose(struct errand *errand, bool with_arg)
{
	if (with_arg)
		errand->release(errand->arg);
	if (errand->ended >= 0)
		close(errand->ended);
	free(errand->owner);
	free(errand);
}

static bool may_start(const char *owner)
{
	vec_remove_if(errand, &stuck,
		      has_ended(*errand, 0) &&
			      !pthread_join((*errand)->thread, NULL),
		      dispose(*errand, true));
	vec_for_each(errand, &stuck)
		if (!strcmp((*errand)->owner, owner))
			return false;
	return stuck.len < MAX_STUCK;
}

static bool start(struct errand *errand)
{
	pthread_attr_t attr;
	int err;

	if (errand->ended < 0 || !may_start(errand->owner))
		return false;
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	err = pthread_create(&errand->thread, &attr, work, errand);
	pthread_attr_destroy(&attr);
	return !err;
}

/* One that is only slow, as on a busy host, uses the CPU. */
static bool await_end(const struct errand *errand)
{
	uint64_t used_ms = 0;

	while (!has_ended(errand, PATIENCE_MS)) {
		uint64_t before_ms = used_ms;
		clockid_t clock;

		if (!pthread_getcpuclockid(errand->thread, &clock))
			used_ms = clock_ms(clock);
		if (used_ms <= before_ms)
			return has_ended(errand, 0);
	}
	return true;
}

bool errand_run(const char *owner, void (*run)(void *arg),
		void (*release)(void *arg), void *arg)
{
	struct errand *errand = xcalloc(1, sizeof(*errand));

	*errand = (struct errand){ .run = run,
				   .release = release,
				   .arg = arg,
				   .owner = xstrdup(owner),
				   .ended = eventfd(0, EFD_CLOEXEC) };
	if (!start(errand)) {
		dispose(errand, true);
		return false;
	}
	if (!await_end(errand)) {
		*vec_push(&stuck) = errand;
		return false;
	}
	pthread_join(errand->thread, NULL);
	dispose(errand, false);
	return true;
}
