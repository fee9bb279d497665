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

/* After anything stirs, all is read for so long. */
#define ALERT_MS (60 * 1000)

struct job {
	struct task task;
	const struct reader_options *options;
	uint64_t id;
	char *name;
	enum source_id source;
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
	struct read_context ctx;
	struct reread reread;
	pid_t marked;
	uint64_t slowly_ms, rarely_ms, anew_ms, quiet_ms;
	size_t counters_sent;
	bool is_last;
	/* In this reading; either may be because the device is gone. */
	bool has_problems, has_new_failure;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct job *job_of(struct read_context *ctx)
{
	return (void *)((char *)ctx - offsetof(struct job, ctx));
}

static void publish(struct read_context *ctx)
{
	struct job *job = job_of(ctx);

	job->has_problems |= ctx->problems.len;
	pthread_mutex_lock(&lock);
	transfer_send(&job->partial, ctx, job->counters_sent);
	pthread_mutex_unlock(&lock);
}

static void read_source(struct job *job, enum source_id id, struct port *port)
{
	struct read_context *ctx = &job->ctx;

	ctx->source = id;
	ctx->port = port;
	ctx->result = RESULT_READ;
	job->counters_sent = ctx->device ? ctx_counters(ctx)->len : 0;
	sources[id]->read(ctx);
	job->has_new_failure |= ctx_note_result(ctx);
	publish(ctx);
}

static bool is_left_out(const struct job *job)
{
	struct number type = job->ctx.device->node_type;

	return job->options->ibstat_types_only && type.known &&
	       (type.value < IBV_NODE_CA || type.value > IBV_NODE_ROUTER);
}

/* Returns false if a source saw a change, and the rest were not read. */
static bool read_sources(struct job *job, source_set due)
{
	struct read_context *ctx = &job->ctx;
	struct device *device = ctx->device;

	for_each_source(id, due & ctx->wanted) {
		bool again = !ctx->anew &&
			     source_infos[id].period != PERIOD_EVERY_ROUND;

		if (is_left_out(job))
			break;
		if (source_infos[id].scope == SCOPE_DEVICE) {
			sources_clear(again ? SOURCE_BIT(id) : 0, device);
			read_source(job, id, NULL);
		}
		for (size_t i = 0;
		     source_infos[id].scope == SCOPE_PORT &&
		     i < device->ports.len && (ctx->anew || !ctx->changed);
		     i++) {
			if (again)
				sources_clear(SOURCE_BIT(id),
					      &device->ports.at[i]);
			read_source(job, id, &device->ports.at[i]);
		}
		if (ctx->changed && !ctx->anew)
			return false;
	}
	return true;
}

static void forget_device(struct job *job)
{
	device_forget(job->ctx.device);
	ctx_leave_port(&job->ctx);
	reread_close(&job->reread);
	pthread_mutex_lock(&lock);
	transfer_forget(&job->partial);
	pthread_mutex_unlock(&lock);
}

/* As read_sources(). If the vital readings stir, the rest follow in the same round. */
static bool read_again(struct job *job)
{
	source_set always = sources_of_period(PERIOD_EVERY_ROUND);
	struct read_context *ctx = &job->ctx;

	if (!read_sources(job, always | (ctx->slowly ? sources_of_period(
							       PERIOD_SLOWLY) :
						       0)))
		return false;
	if (!ctx->stirred || !ctx->is_quiet)
		return true;
	ctx->is_quiet = false;
	return read_sources(job, always);
}

static void read_due(struct job *job)
{
	source_set rare = sources_of_period(PERIOD_RARELY);
	bool rarely = job->is_last || !deadline_left(job->rarely_ms);
	struct read_context *ctx = &job->ctx;

	/* A fresh start forgets the rare sources, so it waits for their turn. */
	ctx->anew |=
		(rarely && !deadline_left(job->anew_ms)) || job->reread.stale;
	ctx->slowly = job->is_last || !deadline_left(job->slowly_ms);
	ctx->is_quiet = job->options->spares && !job->is_last &&
			!deadline_left(job->quiet_ms);
	ctx->changed = ctx->stirred = false;
	if (ctx->anew || !read_again(job)) {
		ctx->stirred = !ctx->anew;
		ctx->anew = ctx->slowly = true;
		forget_device(job);
		read_sources(job, ~rare);
		/* What could not be read is tried again sooner. */
		job->anew_ms = deadline_after(
			period_ms[job->has_problems ? PERIOD_SLOWLY :
						      PERIOD_ON_CHANGE]);
	}
	if (ctx->stirred)
		job->quiet_ms = deadline_after(ALERT_MS);
	if (rarely) {
		ctx->changed = false;
		job->rarely_ms = deadline_after(period_ms[PERIOD_RARELY]);
		read_sources(job, rare);
	}
	if (ctx->slowly)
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
	struct read_context *ctx = &job->ctx;
	char *path = device_path(ctx->device);
	enum device_read read = READ_DONE;
	int err = 0;

	if (ctx->dir.fd < 0) {
		err = hostfs_open_dir(NULL, path, &ctx->dir);
		ctx->anew = true;
	}
	job->has_new_failure = job->has_problems = false;
	if (err) {
		forget_device(job);
		ctx->source = SOURCE_NODE_TYPE;
		ctx->port = NULL;
		ctx_problem(ctx, "its directory", strerror(err));
		publish(ctx);
	} else if (stuck_try_enter(&ctx->dir, &job->marked)) {
		if (ctx->anew)
			xreplace(&ctx->dir.path, path);
		read_due(job);
		ctx_leave_port(ctx);
	} else {
		read = READ_STILL_STUCK;
	}
	if (is_left_out(job) || ((job->has_problems || job->has_new_failure ||
				  ctx->device->verbs > VERBS_OPENED) &&
				 !hostfs_exists(NULL, path)))
		read = READ_GONE;
	free(path);
	return read;
}

static void read_alone(struct job *job)
{
	struct read_context *ctx = &job->ctx;

	if (ctx->device) {
		/* It stays closed: closing it would drop the lock of stuck.h. */
		free(ctx->dir.path);
		ctx->dir.path = device_path(ctx->device);
		sources_clear(SOURCE_BIT(job->source), ctx->device->setup);
	} else if (!ctx->process &&
		   source_infos[job->source].period != PERIOD_EVERY_ROUND) {
		sources_clear(SOURCE_BIT(job->source), ctx->host);
	}
	read_source(job, job->source, NULL);
}

/* The list of processes is read in one round only, so it outlives their jobs. */
static void start_processes(struct job *list)
{
	const struct request request = { .wanted = FROM(PROCESS),
					 .deadline = list->deadline };

	vec_for_each(process, &list->ctx.host->processes) {
		struct job *job = job_new(list->options, SOURCE_PROCESS, NULL,
					  process->pid);

		job->ctx.host = list->ctx.host;
		job->ctx.process = process;
		job_start(job, &request);
		pthread_mutex_lock(&lock);
		*vec_push(&list->processes) = job;
		pthread_mutex_unlock(&lock);
	}
}

static void release_device(struct job *job)
{
	struct read_context *ctx = &job->ctx;

	if (ctx->device)
		device_free(ctx->device);
	free(ctx->device);
	ctx->device = NULL;
	reply_free(&ctx->verbs);
	reread_free(&job->reread);
	hostfs_close_dir(&ctx->dir);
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
	struct read_context *ctx = &job->ctx;

	job->task.run = run;
	/* Users decide how long this one takes. */
	job->task.may_lag = source == SOURCE_USERSPACE;
	job->options = options;
	job->source = source;
	job->id = id;
	job->name = xstrdup(name);
	job->anew = true;
	ctx->selection = options->selection;
	ctx->publish = publish;
	ctx->dir.fd = -1;
	if (options->repeats && source == SOURCE_NODE_TYPE)
		ctx->reread = &job->reread;
	if (source_infos[source].scope == SCOPE_HOST)
		ctx->host = xcalloc(1, sizeof(*ctx->host));
	if (name)
		ctx->device = xcalloc(1, sizeof(*ctx->device));
	if (name && source != SOURCE_NODE_TYPE)
		ctx->device->setup = xcalloc(1, sizeof(struct device_setup));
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
	struct read_context *ctx = &job->ctx;

	if (!(request->wanted & SOURCE_BIT(job->source)))
		return;
	job->anew |= request->anew;
	if (pool_is_busy(&job->task))
		return;
	if (alone && !job->anew && deadline_left(job->due_ms))
		return;
	job->due_ms =
		deadline_after(period_ms[source_infos[job->source].period]);
	if (ctx->device && job->anew)
		xreplace(&ctx->device->name, job->name);
	ctx->wanted = request->wanted;
	if (!alone)
		ctx->wanted &= sources_of_scope(SCOPE_DEVICE) |
			       sources_of_scope(SCOPE_PORT);
	ctx->anew = job->anew || alone;
	job->anew = job->timed_out = false;
	job->is_last = request->is_last;
	job->deadline = request->deadline;
	/* The rest of the time is for the reads that come after a wait. */
	ctx->wait_until = request->deadline - job->options->timeout_ms / 5;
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
