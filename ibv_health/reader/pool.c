// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The threads of the reading process: few at first, and more when those wait. */
#include <sched.h>
#include <semaphore.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "reader/pool.h"

enum {
	/* Enough for tasks that wait for nothing, and are over in a moment. */
	FIRST_THREADS = 2,
	/* Tasks that wait for firmware get so many: enough for a GPU node. */
	MORE_THREADS = 16,
	/* The pauses between looks at them double, and a stall this long adds more. */
	LONGEST_PAUSE_MS = 20,
	THREAD_STACK = 512 * 1024,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t round_over;
static sem_t wake_up;
static struct task *first, **last = &first;
static size_t first_threads = FIRST_THREADS, threads, idle, queued, taken;
/* The round, its tasks that have not ended, and when the last one did. */
static uint64_t round_number, awaited, ended_ms;

void pool_init(bool frugal)
{
	pthread_condattr_t attr;
	cpu_set_t cpus;

	/* A second thread costs wake-ups, and gains nothing without a second CPU. */
	if (frugal || (!sched_getaffinity(0, sizeof(cpus), &cpus) &&
		       CPU_COUNT(&cpus) == 1))
		first_threads = 1;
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

/* How often the other threads have gone to sleep. */
static long count_sleeps(void)
{
	struct rusage own, all;

	getrusage(RUSAGE_THREAD, &own);
	getrusage(RUSAGE_SELF, &all);
	return all.ru_nvcsw - own.ru_nvcsw;
}

/*
 * The caller, which is the first thread, runs tasks only if no other can start.
 * So it shows as a zombie once killed, which stuck.c looks for.
 */
void pool_run(uint64_t patience_ms, uint64_t deadline)
{
	long sleeps_before = count_sleeps();
	size_t workers;

	pthread_mutex_lock(&lock);
	ended_ms = clock_ms(CLOCK_MONOTONIC);
	workers = add_workers(first_threads);
	if (!threads)
		run_queue();
	for (uint64_t ms = 1; awaited; ms = MIN(2 * ms, LONGEST_PAUSE_MS)) {
		uint64_t end = MIN(deadline, ended_ms + patience_ms);
		uint64_t until = MIN(end, deadline_after(ms + 1));
		size_t taken_before = taken;
		clock_t cpu_before = clock();
		bool waiting;

		if (!deadline_left(end))
			break;
		pthread_cond_timedwait(
			&round_over, &lock,
			&(struct timespec){ until / 1000,
					    until % 1000 * 1000000 });
		/* The clock misses threads on other CPUs until their next tick. */
		waiting = taken - taken_before <= 2 * workers &&
			  clock() - cpu_before <
				  (clock_t)ms * (CLOCKS_PER_SEC / 1000) / 2;
		/* Those that only wait for a busy CPU sleep once at most, for our lock. */
		waiting = waiting &&
			  count_sleeps() - sleeps_before > (long)workers;
		if (waiting && workers < MORE_THREADS)
			workers += add_workers(MORE_THREADS);
		else if (ms == LONGEST_PAUSE_MS && taken == taken_before)
			/* A stall may be only a busy CPU, so they just double. */
			workers += add_workers(MIN(workers, MORE_THREADS));
		else if (threads - idle < first_threads)
			workers += add_workers(1);
	}
	round_number++;
	awaited = 0;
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
