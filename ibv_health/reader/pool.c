// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The threads of the reading process: few at first, and more when those wait. */
#include <sched.h>
#include <semaphore.h>
#include <sys/param.h>

#include "base/clock.h"
#include "reader/pool.h"

enum {
	/* Enough for tasks that wait for nothing, and are over in a moment. */
	FIRST_THREADS = 2,
	/* Tasks that wait for firmware get so many: enough for a GPU node. */
	MORE_THREADS = 16,
	/* Threads that begin no more than a task each in this time are waiting. */
	PAUSE_MS = 2,
	/* If none of the larger number begins one in this time, they may be stuck. */
	STALL_MS = 20,
	THREAD_STACK = 512 * 1024,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t round_over;
static sem_t wake_up;
static struct task *first, **last = &first;
static size_t first_threads = FIRST_THREADS, threads, idle, queued, taken;
static uint64_t pause_ms = PAUSE_MS;
/* The round, its tasks that have not ended, and when the last one did. */
static uint64_t round_number, awaited, ended_ms;
static uint64_t lagging; /* those of the awaited that may */

void pool_init(bool frugal)
{
	pthread_condattr_t attr;
	cpu_set_t cpus;

	/* A second thread costs wake-ups, and gains nothing without a second CPU. */
	if (frugal || (!sched_getaffinity(0, sizeof(cpus), &cpus) &&
		       CPU_COUNT(&cpus) == 1)) {
		first_threads = 1;
		pause_ms = STALL_MS;
	}
	sem_init(&wake_up, 0, 0);
	pthread_condattr_init(&attr);
	pthread_condattr_setclock(&attr, CLOCK_MONOTONIC);
	pthread_cond_init(&round_over, &attr);
}

void pool_add(struct task *task)
{
	pthread_mutex_lock(&lock);
	task->next = NULL;
	task->round = round_number;
	task->queued = true;
	*last = task;
	last = &task->next;
	queued++;
	awaited++;
	lagging += task->may_lag;
	pthread_mutex_unlock(&lock);
}

/* Called with the lock. */
static void run_queue(void)
{
	for (struct task *task; (task = first);) {
		first = task->next;
		if (!first)
			last = &first;
		queued--;
		taken++;
		task->queued = false;
		task->running = true;
		pthread_mutex_unlock(&lock);
		task->run(task);
		pthread_mutex_lock(&lock);
		task->running = false;
		if (task->round != round_number)
			continue;
		ended_ms = clock_ms(CLOCK_MONOTONIC);
		lagging -= task->may_lag;
		if (!--awaited)
			pthread_cond_signal(&round_over);
	}
}

/* Only the first few threads are kept for the next round: each holds a stack. */
static void *work(void *unused)
{
	pthread_mutex_lock(&lock);
	for (run_queue(); idle < first_threads; run_queue()) {
		idle++;
		pthread_mutex_unlock(&lock);
		while (sem_wait(&wake_up))
			;
		pthread_mutex_lock(&lock);
	}
	threads--;
	pthread_mutex_unlock(&lock);
	return NULL;
}

/* Returns how many it asked for. */
static size_t add_workers(size_t count)
{
	pthread_attr_t attr;
	pthread_t thread;

	count = MIN(count, queued);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	for (size_t i = 0; i < count; i++) {
		if (idle) {
			idle--;
			sem_post(&wake_up);
		} else {
			threads += !pthread_create(&thread, &attr, work, NULL);
		}
	}
	pthread_attr_destroy(&attr);
	return count;
}

/* Called with the lock. */
static void await_round(uint64_t until_ms)
{
	pthread_cond_timedwait(&round_over, &lock,
			       &(struct timespec){ until_ms / 1000,
						   until_ms % 1000 * 1000000 });
}

static uint64_t round_end(uint64_t patience_ms, uint64_t deadline)
{
	return MIN(deadline,
		   ended_ms + patience_ms / (awaited == lagging ? 10 : 1));
}

/*
 * The caller, which is the first thread, runs tasks only if no other can start.
 * So it shows as a zombie once killed, which stuck.c looks for.
 */
void pool_run(uint64_t patience_ms, uint64_t deadline)
{
	size_t workers;

	pthread_mutex_lock(&lock);
	ended_ms = clock_ms(CLOCK_MONOTONIC);
	workers = add_workers(first_threads);
	if (!threads)
		run_queue();
	while (awaited && deadline_left(round_end(patience_ms, deadline))) {
		bool may_grow = queued && workers < MORE_THREADS;
		size_t taken_before = taken;

		await_round(
			MIN(round_end(patience_ms, deadline),
			    deadline_after(may_grow ? pause_ms : STALL_MS)));
		if (taken - taken_before <= (may_grow ? workers : 0))
			workers += add_workers(MORE_THREADS -
					       (may_grow ? workers : 0));
		else if (threads - idle < first_threads)
			workers += add_workers(1);
	}
	round_number++;
	awaited = lagging = 0;
	pthread_mutex_unlock(&lock);
}

bool pool_is_busy(const struct task *task)
{
	bool busy;

	pthread_mutex_lock(&lock);
	busy = task->queued || task->running;
	pthread_mutex_unlock(&lock);
	return busy;
}
