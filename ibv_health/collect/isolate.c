// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs jobs that may get stuck in a driver in a child process. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "collect/isolate.h"
#include "hostio/hostfs.h"

enum {
	/* Enough for jobs that wait for nothing, and are over in a moment. */
	FIRST_THREADS = 2,
	QUICK_MS = 1, /* the first look at them; the pauses then double */
	/* Jobs that wait for firmware get so many: enough for a GPU node. */
	MORE_THREADS = 16,
	/* Results go out this often, and a stall this long adds threads. */
	TICK_MS = 20,
	BATCH_BYTES = 32 * 1024,
	THREAD_STACK = 512 * 1024,
	REAP_MS = 100,
	NR_CLOSE_RANGE = 436,
};

struct header {
	size_t index, len;
	size_t last;
};

struct pool {
	const struct jobs *jobs;
	int fd;
	atomic_size_t next;
	size_t threads;
	/* Messages leave in batches, since each write wakes the parent. */
	pthread_mutex_t lock;
	struct wire batch;
	size_t done;
};

struct job {
	struct pool *pool;
	size_t index;
	struct wire wire;
};

static VEC(pid_t) unreaped;

struct wire *job_wire(struct job *job)
{
	return &job->wire;
}

static void flush_locked(struct pool *pool)
{
	if (file_write_all(pool->fd, pool->batch.data, pool->batch.len))
		_exit(1);
	pool->batch.len = 0;
}

static void send_message(struct job *job, bool last)
{
	struct header header = { job->index, job->wire.len, last };
	struct pool *pool = job->pool;

	pthread_mutex_lock(&pool->lock);
	wire_value(&pool->batch, &header);
	wire_bytes(&pool->batch, job->wire.data, job->wire.len);
	pool->done += last;
	if (pool->batch.len >= BATCH_BYTES || pool->done == pool->jobs->count)
		flush_locked(pool);
	pthread_mutex_unlock(&pool->lock);
	job->wire.len = 0;
}

void job_send(struct job *job)
{
	send_message(job, false);
}

static void *work(void *arg)
{
	struct job job = { .pool = arg };
	const struct jobs *jobs = job.pool->jobs;

	while ((job.index = job.pool->next++) < jobs->count) {
		jobs->run(jobs->context, job.index, &job);
		send_message(&job, true);
	}
	free(job.wire.data);
	return NULL;
}

static void add_threads(struct pool *pool, int more)
{
	size_t count = pool->jobs->count;
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	while (more-- && pool->next < count && pool->threads < count)
		pool->threads += !pthread_create(&thread, &attr, work, pool);
	pthread_attr_destroy(&attr);
}

/* Sleeps, and returns whether the threads mostly waited meanwhile. */
static bool they_wait_for(unsigned int ms)
{
	clock_t before = clock();

	sleep_ms(ms);
	return clock() - before < ms * (CLOCKS_PER_SEC / 1000) / 2;
}

/* The first thread runs no job, so that it shows as a zombie once killed. */
static void __attribute__((noreturn)) supervise(struct pool *pool)
{
	add_threads(pool, FIRST_THREADS);
	if (!pool->threads)
		work(pool);

	for (unsigned int ms = QUICK_MS;; ms = MIN(2 * ms, TICK_MS)) {
		size_t before = pool->next;
		bool waiting = they_wait_for(ms);

		pthread_mutex_lock(&pool->lock);
		flush_locked(pool);
		pthread_mutex_unlock(&pool->lock);
		if ((waiting && pool->threads < MORE_THREADS) ||
		    (ms == TICK_MS && pool->next == before))
			add_threads(pool, MORE_THREADS);
	}
}

static void close_between(unsigned int first, unsigned int last)
{
	long limit;

	if (first > last || !syscall(NR_CLOSE_RANGE, first, last, 0))
		return;
	limit = sysconf(_SC_OPEN_MAX);
	for (long fd = first; fd <= last && fd < limit && fd < 65536; fd++)
		close(fd);
}

pid_t isolate_fork(int *child_fd)
{
	pid_t parent = getpid(), child = fork();
	int root = hostfs_root_fd(), low, high, inert;

	if (child)
		return child;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(1);

	if (*child_fd <= STDERR_FILENO)
		*child_fd =
			fcntl(*child_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	/* Libraries write to these numbers, so they stay taken. */
	inert = open("/", O_PATH);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(inert, fd);

	low = root >= 0 && root < *child_fd ? root : *child_fd;
	high = root > *child_fd ? root : *child_fd;
	close_between(STDERR_FILENO + 1, low - 1);
	close_between(low + 1, high - 1);
	close_between(high + 1, INT_MAX);
	return 0;
}

void isolate_end(pid_t child, int fd)
{
	struct pollfd hangup = { .fd = fd };
	size_t kept = 0;

	kill(child, SIGKILL);
	/* The channel closes when the last thread is on its way out. */
	if (poll(&hangup, 1, REAP_MS) > 0)
		waitpid(child, NULL, 0);
	else
		*vec_push(&unreaped) = child;
	close(fd);

	vec_for_each(pid, &unreaped)
		if (!waitpid(*pid, NULL, WNOHANG))
			unreaped.at[kept++] = *pid;
	unreaped.len = kept;
}

/* Delivers the whole messages in the buffer; returns the jobs that ended. */
static size_t deliver(const struct jobs *jobs, struct wire *buffer,
		      enum job_status *statuses)
{
	size_t done = 0, pos = 0;
	struct header header;

	while (buffer->len - pos >= sizeof(header)) {
		struct wire message = { .reading = true };

		memcpy(&header, buffer->data + pos, sizeof(header));
		if (buffer->len - pos - sizeof(header) < header.len)
			break;
		message.data = buffer->data + pos + sizeof(header);
		message.len = header.len;
		if (header.len)
			jobs->receive(jobs->context, header.index, &message);
		if (header.last) {
			statuses[header.index] = JOB_DONE;
			done++;
		}
		pos += sizeof(header) + header.len;
	}
	buffer->len -= pos;
	if (pos)
		memmove(buffer->data, buffer->data + pos, buffer->len);
	return done;
}

/* Returns the status of the jobs that have not ended. */
static enum job_status gather(const struct jobs *jobs, int fd,
			      uint64_t deadline, enum job_status *statuses)
{
	enum job_status rest = JOB_TIMED_OUT;
	struct wire buffer = {};
	char chunk[65536];
	size_t done = 0;

	while (done < jobs->count) {
		struct pollfd wait = { .fd = fd, .events = POLLIN };
		int left = deadline_left(deadline);
		ssize_t got = poll(&wait, 1, left);

		if (got > 0)
			got = read(fd, chunk, sizeof(chunk));
		else if (!got)
			break;
		if (got < 0 && errno == EINTR)
			continue;
		if (got <= 0) {
			rest = JOB_FAILED;
			break;
		}
		wire_bytes(&buffer, chunk, got);
		done += deliver(jobs, &buffer, statuses);
		if (!left)
			break;
	}
	free(buffer.data);
	return rest;
}

void isolate_run(const struct jobs *jobs, uint64_t timeout_ms,
		 enum job_status *statuses)
{
	struct pool pool = { .jobs = jobs, .lock = PTHREAD_MUTEX_INITIALIZER };
	uint64_t deadline = deadline_after(timeout_ms);
	enum job_status rest;
	pid_t child = -1;
	int fds[2];

	for (size_t i = 0; i < jobs->count; i++)
		statuses[i] = JOB_FAILED;
	if (!jobs->count)
		return;
	if (pipe2(fds, O_CLOEXEC)) {
		diag("cannot make a pipe: %s", strerror(errno));
		return;
	}
	pool.fd = fds[1];
	child = isolate_fork(&pool.fd);
	if (!child)
		supervise(&pool);
	if (child < 0)
		diag("cannot start the reading process: %s", strerror(errno));
	close(fds[1]);
	if (child < 0) {
		close(fds[0]);
		return;
	}

	rest = gather(jobs, fds[0], deadline, statuses);
	isolate_end(child, fds[0]);
	for (size_t i = 0; i < jobs->count; i++)
		if (statuses[i] != JOB_DONE)
			statuses[i] = rest;
}
