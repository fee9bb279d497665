// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads a job's sources on a thread of the pool, and holds the result for a round. */
#include "base/clock.h"
#include "reader/job.h"
#include "hostio/stuck.h"

static const uint64_t period_ms[] = {
	[PERIOD_EVERY_ROUND] = 0,
	[PERIOD_SLOWLY] = 10 * 1000,
	[PERIOD_RARELY] = 10 * 1000,
	/* For what changes without a sign, such as a netdev's name. */
	[PERIOD_ON_CHANGE] = 5 * 60 * 1000,
};

struct job {
	struct task task;
	const struct reader_options *options;
	enum source_id source;
	uint64_t id;
	char *name;
	bool anew; /* the next reading must start afresh */
	uint64_t due_ms; /* of a source alone; a device's job is always due */

	/* Under the lock */
	uint64_t deadline; /* of the reading in progress, or 0 */
	bool timed_out;
	struct wire partial; /* the parts of that reading */
	struct wire ready; /* those of the readings that have ended */
	bool has_ready;
	enum device_read read;
	struct jobs processes;

	/* For the thread that reads */
	struct visit visit;
	struct reread reread;
	pid_t marked;
	uint64_t slowly_ms, rarely_ms, anew_ms;
	size_t counters_sent;
	/* In this reading; either may be because the device is gone. */
	bool has_problems, has_new_failure;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct job *job_of(struct visit *visit)
{
	return (void *)((char *)visit - offsetof(struct job, visit));
}

static void publish(struct visit *visit)
{
	struct job *job = job_of(visit);

	job->has_problems |= visit->problems.len;
	pthread_mutex_lock(&lock);
	transfer_send(&job->partial, visit, job->counters_sent);
	pthread_mutex_unlock(&lock);
}

static void read_source(struct job *job, enum source_id id, struct port *port)
{
	struct visit *visit = &job->visit;

	visit->source = id;
	visit->port = port;
	visit->result = VISIT_READ;
	job->counters_sent = visit->device ? visit_counters(visit)->len : 0;
	sources[id]->read(visit);
	job->has_new_failure |= visit_note_result(visit);
	publish(visit);
}

static bool is_left_out(const struct job *job)
{
	struct number type = job->visit.device->node_type;

	return job->options->ibstat_types_only && type.known &&
	       (type.value < IBV_NODE_CA || type.value > IBV_NODE_ROUTER);
}

/* Returns false if a source saw a change, and the rest were not read. */
static bool read_sources(struct job *job, source_set due)
{
	struct visit *visit = &job->visit;
	struct device *device = visit->device;

	for_each_source(id, due & visit->wanted) {
		bool again = !visit->anew &&
			     source_infos[id].period != PERIOD_EVERY_ROUND;

		if (is_left_out(job))
			break;
		if (source_infos[id].scope == SCOPE_DEVICE) {
			sources_clear(again ? SOURCE_BIT(id) : 0, device);
			read_source(job, id, NULL);
		}
		for (size_t i = 0;
		     source_infos[id].scope == SCOPE_PORT &&
		     i < device->ports.len && (visit->anew || !visit->changed);
		     i++) {
			if (again)
				sources_clear(SOURCE_BIT(id),
					      &device->ports.at[i]);
			read_source(job, id, &device->ports.at[i]);
		}
		if (visit->changed && !visit->anew)
			return false;
	}
	return true;
}

static void forget_device(struct job *job)
{
	device_forget(job->visit.device);
	visit_leave_port(&job->visit);
	reread_close(&job->reread);
	pthread_mutex_lock(&lock);
	transfer_forget(&job->partial);
	pthread_mutex_unlock(&lock);
}

static void read_due(struct job *job)
{
	source_set due = sources_of_period(PERIOD_EVERY_ROUND);
	source_set rare = sources_of_period(PERIOD_RARELY);
	bool rarely = !deadline_left(job->rarely_ms);
	struct visit *visit = &job->visit;

	/* A fresh start forgets the rare sources, so it waits for their turn. */
	visit->anew |= (rarely && !deadline_left(job->anew_ms)) ||
		       reread_is_stale(&job->reread, &visit->dir);
	visit->slowly = !deadline_left(job->slowly_ms);
	visit->changed = false;
	if (visit->slowly)
		due |= sources_of_period(PERIOD_SLOWLY);
	if (visit->anew || !read_sources(job, due)) {
		visit->anew = visit->slowly = true;
		forget_device(job);
		if (visit->reread)
			reread_watch(visit->reread, &visit->dir, "");
		read_sources(job, ~rare);
		/* What could not be read is tried again sooner. */
		job->anew_ms = deadline_after(
			period_ms[job->has_problems ? PERIOD_SLOWLY :
						      PERIOD_ON_CHANGE]);
	}
	if (rarely) {
		visit->changed = false;
		job->rarely_ms = deadline_after(period_ms[PERIOD_RARELY]);
		read_sources(job, rare);
	}
	if (visit->slowly)
		job->slowly_ms = deadline_after(period_ms[PERIOD_SLOWLY]);
}

static char *device_path(const struct device *device)
{
	return hostdir_path(&(struct hostdir){ -1,
					       (char *)SYS_CLASS_INFINIBAND },
			    device->name);
}

static enum device_read read_device(struct job *job)
{
	struct visit *visit = &job->visit;
	char *path = device_path(visit->device);
	enum device_read read = READ_DONE;
	int err = 0;

	if (visit->dir.fd < 0) {
		err = hostfs_open_dir(NULL, path, &visit->dir);
		visit->anew = true;
	}
	job->has_new_failure = job->has_problems = false;
	if (err) {
		forget_device(job);
		visit->source = SOURCE_NODE_TYPE;
		visit->port = NULL;
		visit_problem(visit, "its directory", strerror(err));
		publish(visit);
	} else if (stuck_try_enter(&visit->dir, &job->marked)) {
		if (visit->anew)
			xreplace(&visit->dir.path, path);
		read_due(job);
		visit_leave_port(visit);
	} else {
		read = READ_STILL_STUCK;
	}
	if (is_left_out(job) || ((job->has_problems || job->has_new_failure ||
				  visit->device->verbs > VERBS_OPENED) &&
				 !hostfs_exists(NULL, path)))
		read = READ_GONE;
	free(path);
	return read;
}

static void read_alone(struct job *job)
{
	struct visit *visit = &job->visit;

	if (visit->device) {
		/* It stays closed: closing it would drop the lock of stuck.h. */
		free(visit->dir.path);
		visit->dir.path = device_path(visit->device);
		sources_clear(SOURCE_BIT(job->source), visit->device->setup);
	} else if (!visit->process &&
		   source_infos[job->source].period != PERIOD_EVERY_ROUND) {
		sources_clear(SOURCE_BIT(job->source), visit->host);
	}
	read_source(job, job->source, NULL);
}

/* The list of processes is read in one round only, so it outlives their jobs. */
static void start_processes(struct job *list)
{
	const struct request request = { .wanted = FROM(PROCESS),
					 .deadline = list->deadline };

	vec_for_each(process, &list->visit.host->processes) {
		struct job *job = job_new(list->options, SOURCE_PROCESS, NULL,
					  process->pid);

		job->visit.host = list->visit.host;
		job->visit.process = process;
		job_start(job, &request);
		pthread_mutex_lock(&lock);
		*vec_push(&list->processes) = job;
		pthread_mutex_unlock(&lock);
	}
}

static void release_device(struct job *job)
{
	struct visit *visit = &job->visit;

	if (visit->device)
		device_free(visit->device);
	free(visit->device);
	visit->device = NULL;
	reply_free(&visit->verbs);
	reread_free(&job->reread);
	hostfs_close_dir(&visit->dir);
}

static void run(struct task *task)
{
	struct job *job = (struct job *)task;
	enum device_read read = READ_DONE;

	if (job->source == SOURCE_NODE_TYPE)
		read = read_device(job);
	else
		read_alone(job);
	if (job->source == SOURCE_PROCESS_LIST)
		start_processes(job);
	if (!job->options->repeats)
		release_device(job);

	pthread_mutex_lock(&lock);
	wire_move(&job->ready, &job->partial);
	job->read = read;
	job->has_ready = true;
	job->deadline = 0;
	pthread_mutex_unlock(&lock);
}

struct job *job_new(const struct reader_options *options, enum source_id source,
		    const char *name, uint64_t id)
{
	struct job *job = xcalloc(1, sizeof(*job));
	struct visit *visit = &job->visit;

	job->task.run = run;
	job->options = options;
	job->source = source;
	job->id = id;
	job->name = xstrdup(name);
	job->anew = true;
	visit->selection = options->selection;
	visit->publish = publish;
	visit->dir.fd = -1;
	if (options->repeats && source == SOURCE_NODE_TYPE)
		visit->reread = &job->reread;
	if (source_infos[source].scope == SCOPE_HOST)
		visit->host = xcalloc(1, sizeof(*visit->host));
	if (name)
		visit->device = xcalloc(1, sizeof(*visit->device));
	if (name && source != SOURCE_NODE_TYPE)
		visit->device->setup = xcalloc(1, sizeof(struct device_setup));
	return job;
}

void job_rename(struct job *job, const char *name)
{
	xreplace(&job->name, name);
	job->anew = true;
}

void job_start(struct job *job, const struct request *request)
{
	bool alone = job->source != SOURCE_NODE_TYPE;
	struct visit *visit = &job->visit;

	if (!(request->wanted & SOURCE_BIT(job->source)))
		return;
	job->anew |= request->anew;
	if (pool_is_busy(&job->task)) {
		/* In a sysroot, the file that blocks it may have been replaced. */
		if (!hostfs_is_live())
			pool_nudge(&job->task);
		return;
	}
	if (alone && !job->anew && deadline_left(job->due_ms))
		return;
	job->due_ms =
		deadline_after(period_ms[source_infos[job->source].period]);
	if (visit->device && job->anew)
		xreplace(&visit->device->name, job->name);
	visit->wanted = request->wanted;
	if (!alone)
		visit->wanted &= sources_of_scope(SCOPE_DEVICE) |
				 sources_of_scope(SCOPE_PORT);
	visit->anew = job->anew || alone;
	job->anew = job->timed_out = false;
	job->deadline = request->deadline;
	/* The rest of the time is for the reads that come after a wait. */
	visit->wait_until = request->deadline - job->options->timeout_ms / 5;
	pool_add(&job->task);
}

static void put_answer(struct job *job, struct wire *reply)
{
	struct answer answer = { job->source, ANSWER_PENDING, READ_DONE,
				 job->id, 0 };
	struct wire none = {}, *parts = &none;

	if (job->has_ready) {
		answer.kind = ANSWER_FRESH;
		answer.read = job->read;
		parts = &job->ready;
	} else if (!job->deadline && job->source != SOURCE_NODE_TYPE) {
		return;
	} else if (job->deadline && !deadline_left(job->deadline)) {
		answer.kind =
			job->timed_out ? ANSWER_STILL_OUT : ANSWER_TIMED_OUT;
		job->timed_out = true;
		parts = &job->partial;
	}
	answer.len = parts->len;
	wire_value(reply, &answer);
	wire_string(reply, &job->name);
	wire_bytes(reply, parts->data, parts->len);
	job->has_ready = false;
	job->ready.len = 0;
	if (!job->options->repeats)
		wire_free(&job->ready);
}

void job_answer(struct job *job, struct wire *reply)
{
	pthread_mutex_lock(&lock);
	put_answer(job, reply);
	vec_for_each(process, &job->processes)
		put_answer(*process, reply);
	pthread_mutex_unlock(&lock);
}

bool job_free(struct job *job)
{
	if (pool_is_busy(&job->task))
		return false;
	release_device(job);
	wire_free(&job->partial);
	wire_free(&job->ready);
	free(job->name);
	free(job);
	return true;
}
