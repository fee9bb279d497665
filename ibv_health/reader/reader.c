// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Asks the reading process for rounds, and keeps the host that they describe. */
#include <errno.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/trace.h"
#include "reader/child.h"
#include "reader/reader.h"
#include "reader/serve.h"

enum {
	/* A busy machine may keep a healthy job waiting for less. */
	MIN_PATIENCE_MS = 250,
	/* Beyond the deadline, before the process itself counts as stuck. */
	GRACE_MS = 5000,
	POLL_MS = 1000,
	MIN_READ = 16384,
};

static int start_child(struct reader *reader)
{
	int fds[2], err;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds))
		return errno;
	reader->child = child_fork(&fds[1]);
	if (!reader->child)
		serve_rounds(fds[1], &reader->options);
	err = errno;
	close(fds[1]);
	reader->fd = fds[0];
	if (reader->child > 0)
		return 0;
	close(fds[0]);
	reader->child = 0;
	return err;
}

static void end_child(struct reader *reader)
{
	if (reader->child)
		child_end(reader->child, reader->fd);
	reader->child = 0;
}

static bool is_complete(const struct wire *reply)
{
	size_t len;

	if (reply->len < sizeof(len))
		return false;
	memcpy(&len, reply->data, sizeof(len));
	return reply->len >= len;
}

static int receive(struct reader *reader, uint64_t deadline)
{
	/* Waits are counted, since time also passes while we are suspended. */
	uint64_t waits =
		((uint64_t)deadline_left(deadline) + GRACE_MS) / POLL_MS;
	struct wire *reply = &reader->reply;

	reply->len = 0;
	while (!is_complete(reply)) {
		struct pollfd fds[] = { { reader->fd, POLLIN, 0 },
					{ reader->cancel_fd, POLLIN, 0 },
					{ trace_pipe_fd(), POLLIN, 0 } };
		ssize_t got;

		if (!poll(fds, 2 + trace_is_on(), POLL_MS) && !waits--)
			return ETIMEDOUT;
		trace_relay();
		if (fds[1].revents)
			return ECANCELED;
		if (!fds[0].revents)
			continue;
		wire_grow(reply, MIN_READ);
		got = read(reader->fd, reply->data + reply->len,
			   reply->cap - reply->len);
		if (got <= 0)
			return EPIPE;
		reply->len += got;
	}
	return 0;
}

static int ask(struct reader *reader, source_set wanted, uint64_t deadline)
{
	struct request request = { wanted, !reader->interval_ms,
				   reader->is_last && reader->options.spares,
				   deadline, reader->options.timeout_ms };
	int err = 0;

	if (!reader->child)
		err = start_child(reader);
	else if (reader->interval_ms)
		request.patience_ms =
			MAX(reader->interval_ms / 2, MIN_PATIENCE_MS);
	if (!err)
		err = file_write_all(reader->fd, &request, sizeof(request));
	return err ?: receive(reader, deadline);
}

static void forget_readings(struct counters *counters)
{
	vec_for_each(counter, counters) {
		counter->reading = NUMBER_UNKNOWN;
		counter->saturated = false;
	}
}

/* What is read in every round must not be shown from an earlier one. */
static void forget_values(struct device *device)
{
	source_set passing = sources_of_period(PERIOD_EVERY_ROUND);

	sources_clear(passing & sources_of_scope(SCOPE_DEVICE), device);
	forget_readings(&device->counters);
	vec_for_each(port, &device->ports) {
		sources_clear(passing & sources_of_scope(SCOPE_PORT), port);
		forget_readings(&port->counters);
	}
}

/* Moves a device out of the previous round, where it loses its name, or makes one. */
static struct device *take_device(struct host *host, struct host *old,
				  uint64_t id)
{
	struct device *was = vec_find(it, &old->devices, host->devices.len,
				      it->name && it->id == id);
	struct device *device = vec_push(&host->devices);

	*device = was ? *was : (struct device){ .id = id, .read = READ_DONE };
	if (was)
		was->name = NULL;
	return device;
}

static void take_own_answer(const struct answer *answer, struct wire *parts,
			    struct read_context *ctx)
{
	struct device *device = ctx->device;

	if (answer->kind == ANSWER_TIMED_OUT)
		forget_values(device);
	transfer_receive(parts, ctx);
	if (answer->kind == ANSWER_STILL_OUT ||
	    answer->read == READ_STILL_STUCK)
		forget_values(device);
	device->fresh =
		answer->kind == ANSWER_FRESH && answer->read == READ_DONE;
	if (answer->kind == ANSWER_FRESH)
		device->read = answer->read;
	else if (answer->kind != ANSWER_PENDING)
		device->read = READ_TIMED_OUT;
}

static void take_answer(struct wire *reply, struct host *host, struct host *old)
{
	struct source_status *status = &host->sources;
	struct read_context ctx = { .host = host };
	struct wire parts = { .reading = true };
	struct answer answer = {};
	char *name = NULL;

	wire_value(reply, &answer);
	wire_string(reply, &name);
	parts.data = reply->data + reply->pos;
	parts.len = answer.len;
	reply->pos += answer.len;

	if (answer.source == SOURCE_NODE_TYPE) {
		ctx.device = take_device(host, old, answer.id);
		free(ctx.device->name);
		ctx.device->name = name;
		name = NULL;
		take_own_answer(&answer, &parts, &ctx);
	} else if (answer.source == SOURCE_PROCESS) {
		ctx.process = vec_push(&host->processes);
		ctx.process->pid = answer.id;
		transfer_receive(&parts, &ctx);
		ctx.process->late = answer.kind != ANSWER_FRESH;
	} else {
		if (name) {
			ctx.device = &host->devices.at[host->devices.len - 1];
			status = &ctx.device->sources;
			if (!ctx.device->setup)
				ctx.device->setup =
					xcalloc(1, sizeof(struct device_setup));
		}
		transfer_receive(&parts, &ctx);
		if (answer.kind == ANSWER_FRESH)
			status->late &= ~SOURCE_BIT(answer.source);
		else if (answer.kind != ANSWER_PENDING)
			status->late |= SOURCE_BIT(answer.source);
	}
	free(name);
}

static void take_reply(struct reader *reader, source_set wanted)
{
	struct wire reply = { .reading = true,
			      .data = reader->reply.data,
			      .len = reader->reply.len,
			      .pos = sizeof(size_t) };
	struct host *host = &reader->host, old = { .devices = host->devices };
	int err = 0;

	host->devices.at =
		xreallocarray(NULL, old.devices.cap, sizeof(struct device));
	host->devices.len = 0;
	host->devices.cap = old.devices.cap ?: 1;
	wire_value(&reply, &err);
	if (err)
		strings_add(&host->problems,
			    xasprintf("cannot list %s: %s",
				      SYS_CLASS_INFINIBAND, strerror(err)));
	while (reply.pos < reply.len)
		take_answer(&reply, host, &old);
	vec_for_each(device, &old.devices)
		if (device->name)
			device_free(device);
	vec_free(&old.devices);

	vec_remove_if(device, &host->devices, device->read == READ_GONE,
		      device_free(device));
	for_each_source(id, wanted)
		if (sources[id]->relate)
			sources[id]->relate(host);
}

static void fail_devices(struct host *host)
{
	vec_for_each(device, &host->devices) {
		device->read = READ_FAILED;
		device->fresh = false;
	}
}

bool reader_read(struct reader *reader, source_set wanted)
{
	uint64_t deadline = deadline_after(reader->options.timeout_ms);
	struct host *host = &reader->host;
	bool lost_verbs = false;
	int err;

	wanted |= FROM(NODE_TYPE);
	host->wall_ms = clock_ms(CLOCK_REALTIME);
	host->start_ms = clock_ms(CLOCK_BOOTTIME);
	err = ask(reader, wanted, deadline);
	/* Someone killed it, or a provider crashed. Another can read the rest. */
	if (err == EPIPE) {
		end_child(reader);
		lost_verbs = wanted & FROM(OPEN);
		err = ask(reader, wanted & ~FROM_VERBS, deadline);
	}
	host->end_ms = clock_ms(CLOCK_BOOTTIME);
	strings_free(&host->problems);
	if (err) {
		end_child(reader);
		strings_add(&host->problems,
			    xasprintf("the reading process failed: %s",
				      strerror(err)));
		vec_for_each(device, &host->devices)
			forget_values(device);
	} else {
		take_reply(reader, wanted);
	}
	if (err || lost_verbs)
		fail_devices(host);
	return err != ECANCELED;
}

void reader_restart(struct reader *reader)
{
	end_child(reader);
}

void reader_finish(struct reader *reader, struct host *host)
{
	end_child(reader);
	wire_free(&reader->reply);
	*host = reader->host;
	reader->host = (struct host){};
}

void reader_once(const struct reader_options *options, source_set wanted,
		 struct host *host)
{
	struct reader reader = { .options = *options, .cancel_fd = -1 };

	reader_read(&reader, wanted);
	reader_finish(&reader, host);
}
