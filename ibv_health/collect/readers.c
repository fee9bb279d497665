// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The sampling process: a thread for each device, and one that serves rounds. */
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "collect/kept.h"
#include "collect/probe.h"
#include "collect/readers.h"

#define THREAD_STACK (512 * 1024)

struct reader {
	uint64_t id;
	dev_t dev;
	ino_t ino;
	pthread_t thread;
	sem_t start;
	struct probe *probe;

	/* Under the lock */
	char *name;
	bool busy, awaited, retired;
	uint64_t busy_since;
	struct wire result; /* the last reading, until a round takes it */
	bool has_result, whole;
};

struct readers {
	struct reader **at;
	size_t len, cap;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_answered;
static size_t awaited;
static uint64_t last_answer_ms;

static void free_reader(struct reader *reader)
{
	probe_free(reader->probe);
	sem_destroy(&reader->start);
	free(reader->result.data);
	free(reader->name);
	free(reader);
}

static void publish(struct reader *reader, bool whole)
{
	reader->whole |= whole;
	reader->result.len = 0;
	probe_carry(&reader->result, probe_device(reader->probe),
		    reader->whole);
	reader->has_result = true;
	reader->busy = false;
	if (!reader->awaited)
		return;
	reader->awaited = false;
	last_answer_ms = clock_ms(CLOCK_MONOTONIC);
	if (!--awaited)
		pthread_cond_signal(&all_answered);
}

static void *read_forever(void *arg)
{
	struct reader *reader = arg;

	for (;;) {
		char *name;
		bool whole;

		while (sem_wait(&reader->start))
			;
		pthread_mutex_lock(&lock);
		name = reader->retired ? NULL : xstrdup(reader->name);
		pthread_mutex_unlock(&lock);
		if (!name)
			break;
		whole = probe_read(reader->probe, name);
		free(name);
		pthread_mutex_lock(&lock);
		publish(reader, whole);
		pthread_mutex_unlock(&lock);
	}
	free_reader(reader);
	return NULL;
}

static bool id_is_taken(const struct readers *readers, uint64_t id)
{
	vec_for_each(reader, readers)
		if (*reader && (*reader)->id == id)
			return true;
	return false;
}

static struct reader *new_reader(const struct readers *readers,
				 const struct hostdir *class, const char *name,
				 const struct selection *selection)
{
	struct reader *reader;
	struct hostdir dir;
	struct stat st;

	if (hostfs_open_dir(class, name, &dir) || fstat(dir.fd, &st)) {
		hostfs_close_dir(&dir);
		return NULL;
	}
	reader = xcalloc(1, sizeof(*reader));
	reader->dev = st.st_dev;
	reader->ino = st.st_ino;
	/* A later sampling process gives the device the same one. */
	reader->id = st.st_ino ^ (uint64_t)st.st_dev << 40;
	while (id_is_taken(readers, reader->id))
		reader->id += 1ULL << 52;
	reader->probe = probe_new(dir, selection);
	reader->name = xstrdup(name);
	sem_init(&reader->start, 0, 0);
	return reader;
}

/* Without a thread, the device times out and each round tries again. */
static bool has_thread(struct reader *reader)
{
	pthread_attr_t attr;

	if (reader->thread)
		return true;
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, THREAD_STACK);
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	if (pthread_create(&reader->thread, &attr, read_forever, reader))
		reader->thread = 0;
	pthread_attr_destroy(&attr);
	return reader->thread;
}

static void retire(struct reader *reader)
{
	reader->retired = true;
	if (reader->thread)
		sem_post(&reader->start);
	else
		free_reader(reader);
}

/* Takes the reader of a directory out of old, if it has that name or any. */
static struct reader *claim(struct readers *old, size_t hint,
			    const struct stat *st, const char *name)
{
	for (size_t i = 0; i < old->len; i++) {
		struct reader **slot = &old->at[(hint + i) % old->len];
		struct reader *reader = *slot;

		if (reader && reader->ino == st->st_ino &&
		    reader->dev == st->st_dev &&
		    (!name || !strcmp(reader->name, name))) {
			*slot = NULL;
			return reader;
		}
	}
	return NULL;
}

/* A device is its directory: a rename keeps that, and a reload makes another. */
static void match_readers(struct readers *readers, const struct hostdir *class,
			  const struct strings *names,
			  const struct selection *selection)
{
	struct stat *stats = xcalloc(names->len + 1, sizeof(*stats));
	struct readers now = {};

	for (size_t i = 0; i < names->len; i++) {
		struct reader **slot = vec_push(&now);

		if (selection_has_device(selection, names->at[i]) &&
		    !hostfs_stat(class, names->at[i], &stats[i]))
			*slot = claim(readers, i, &stats[i], names->at[i]);
	}
	for (size_t i = 0; i < now.len; i++) {
		if (now.at[i] || !S_ISDIR(stats[i].st_mode))
			continue;
		now.at[i] = claim(readers, i, &stats[i], NULL);
		if (now.at[i])
			xreplace(&now.at[i]->name, names->at[i]);
	}
	for (size_t i = 0; i < now.len; i++)
		if (!now.at[i] && S_ISDIR(stats[i].st_mode))
			now.at[i] = new_reader(&now, class, names->at[i],
					       selection);
	vec_for_each(gone, readers)
		if (*gone)
			retire(*gone);
	readers->len = 0;
	vec_for_each(reader, &now)
		if (*reader)
			*vec_push(readers) = *reader;
	vec_free(&now);
	free(stats);
}

/* Returns why the list may be wrong. Listing the class touches no driver. */
static int update_readers(struct readers *readers,
			  const struct selection *selection)
{
	struct strings names = {};
	struct hostdir class;
	int err = hostfs_open_dir(NULL, SYS_CLASS_INFINIBAND, &class) ?:
			  hostfs_list(&class, ".", &names);

	if (err == ENOENT)
		err = 0;
	if (!err) {
		kept_set_budget(names.len);
		match_readers(readers, &class, &names, selection);
	}
	hostfs_close_dir(&class);
	strings_free(&names);
	return err;
}

/* Called with the lock, which it drops so that the threads do not queue for it. */
static void start_readers(const struct readers *readers, uint64_t now)
{
	struct readers idle = {};

	vec_for_each(slot, readers) {
		struct reader *reader = *slot;

		if (reader->busy) {
			/* The restarted open() finds a sysroot's mended file. */
			if (!hostfs_is_live())
				pthread_kill(reader->thread, SIGUSR1);
		} else if (has_thread(reader)) {
			reader->busy = reader->awaited = true;
			reader->busy_since = now;
			awaited++;
			*vec_push(&idle) = reader;
		}
	}
	pthread_mutex_unlock(&lock);
	vec_for_each(reader, &idle)
		sem_post(&(*reader)->start);
	vec_free(&idle);
	pthread_mutex_lock(&lock);
}

static void await_readers(const struct round_request *request, uint64_t start)
{
	while (awaited) {
		uint64_t until = last_answer_ms + request->patience_ms;
		struct timespec limit;

		if (until > start + request->timeout_ms)
			until = start + request->timeout_ms;
		if (!deadline_left(until))
			break;
		limit.tv_sec = (time_t)(until / 1000);
		limit.tv_nsec = (long)(until % 1000 * 1000000);
		pthread_cond_timedwait(&all_answered, &lock, &limit);
	}
	awaited = 0;
}

static void put_answer(struct wire *reply, struct reader *reader,
		       uint64_t timeout_ms)
{
	struct answer answer = { reader->id, ANSWER_LATE };

	if (reader->has_result)
		answer.kind = reader->whole ? ANSWER_WHOLE : ANSWER_VALUES;
	else if (!deadline_left(reader->busy_since + timeout_ms))
		answer.kind = ANSWER_TIMED_OUT;
	wire_string(reply, &reader->name);
	wire_value(reply, &answer);
	if (reader->has_result) {
		wire_bytes(reply, reader->result.data, reader->result.len);
		reader->whole = false;
	}
	/* At a timeout the other end forgets the link's values. */
	reader->whole |= answer.kind == ANSWER_TIMED_OUT;
	reader->has_result = reader->awaited = false;
}

static void run_round(struct readers *readers,
		      const struct round_request *request,
		      const struct selection *selection, struct wire *reply)
{
	uint64_t start = clock_ms(CLOCK_MONOTONIC);
	int err;

	pthread_mutex_lock(&lock);
	err = update_readers(readers, selection);
	last_answer_ms = start;
	start_readers(readers, start);
	await_readers(request, start);
	wire_value(reply, &err);
	wire_value(reply, &readers->len);
	vec_for_each(reader, readers)
		put_answer(reply, *reader, request->timeout_ms);
	pthread_mutex_unlock(&lock);
}

static void do_nothing(int signal)
{
}

void readers_serve(int fd, const struct selection *selection)
{
	struct sigaction restart = { .sa_handler = do_nothing,
				     .sa_flags = SA_RESTART };
	struct round_request request;
	struct readers readers = {};
	struct wire reply = {};
	pthread_condattr_t attr;

#ifdef M_ARENA_MAX
	/* The threads hardly allocate, and an arena for each wastes memory. */
	mallopt(M_ARENA_MAX, 1);
#endif
	sigaction(SIGUSR1, &restart, NULL);
	pthread_condattr_init(&attr);
	pthread_condattr_setclock(&attr, CLOCK_MONOTONIC);
	pthread_cond_init(&all_answered, &attr);

	while (read(fd, &request, sizeof(request)) == sizeof(request)) {
		size_t len = 0;

		reply.len = 0;
		wire_value(&reply, &len);
		run_round(&readers, &request, selection, &reply);
		memcpy(reply.data, &reply.len, sizeof(len));
		if (file_write_all(fd, reply.data, reply.len))
			break;
	}
	_exit(0);
}
