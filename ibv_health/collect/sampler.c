// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the host round after round, through a process that may get stuck. */
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "collect/isolate.h"
#include "collect/probe.h"
#include "collect/readers.h"
#include "collect/sampler.h"

enum {
	/* A busy machine may keep a healthy reader waiting for less. */
	MIN_PATIENCE_MS = 250,
	/* Beyond the timeout, before the process itself counts as stuck. */
	GRACE_MS = 10000,
	POLL_MS = 1000,
};

static int start_child(struct sampler *sampler)
{
	int fds[2], err;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds))
		return errno;
	sampler->child = isolate_fork(&fds[1]);
	if (!sampler->child)
		readers_serve(fds[1], sampler->selection);
	err = errno;
	close(fds[1]);
	sampler->fd = fds[0];
	if (sampler->child > 0)
		return 0;
	close(fds[0]);
	sampler->child = 0;
	return err;
}

static void end_child(struct sampler *sampler)
{
	if (sampler->child)
		isolate_end(sampler->child, sampler->fd);
	sampler->child = 0;
}

static bool is_complete(const struct wire *reply)
{
	size_t len;

	if (reply->len < sizeof(len))
		return false;
	memcpy(&len, reply->data, sizeof(len));
	return reply->len >= len;
}

static int receive(struct sampler *sampler)
{
	/* Waits are counted, since time also passes while we are suspended. */
	uint64_t waits = (sampler->timeout_ms + GRACE_MS) / POLL_MS;
	struct wire *reply = &sampler->reply;
	char chunk[65536];

	reply->len = 0;
	while (!is_complete(reply)) {
		struct pollfd fds[] = { { sampler->fd, POLLIN, 0 },
					{ sampler->cancel_fd, POLLIN, 0 } };
		ssize_t got;

		if (!poll(fds, ARRAY_SIZE(fds), POLL_MS) && !waits--)
			return ETIMEDOUT;
		if (fds[1].revents)
			return ECANCELED;
		if (!fds[0].revents)
			continue;
		got = read(sampler->fd, chunk, sizeof(chunk));
		if (got <= 0)
			return EPIPE;
		wire_bytes(reply, chunk, got);
	}
	return 0;
}

static int ask(struct sampler *sampler)
{
	struct round_request request = { sampler->interval_ms / 2,
					 sampler->timeout_ms };
	int err = 0;

	if (request.patience_ms < MIN_PATIENCE_MS)
		request.patience_ms = MIN_PATIENCE_MS;
	if (!sampler->child) {
		request.patience_ms = sampler->timeout_ms;
		err = start_child(sampler);
	}
	sampler->reading.wall_ms = clock_ms(CLOCK_REALTIME);
	sampler->reading.boot_ms = clock_ms(CLOCK_BOOTTIME);
	if (!err)
		err = file_write_all(sampler->fd, &request, sizeof(request));
	return err ?: receive(sampler);
}

static void forget_counters(struct counters *counters)
{
	vec_for_each(counter, counters) {
		counter->reading = NUMBER_UNKNOWN;
		counter->saturated = false;
	}
}

static void forget_values(struct device *device, enum device_read why)
{
	device->read = why;
	forget_counters(&device->counters);
	vec_for_each(port, &device->ports) {
		port->state = port->phys_state = NUMBER_UNKNOWN;
		port->rate_mbps = port->lanes = NUMBER_UNKNOWN;
		forget_counters(&port->counters);
	}
}

/* Moves a device out of the previous round, or makes one. */
static struct device take_device(struct reading *old, size_t hint, uint64_t id)
{
	struct device device = { .read = READ_DONE };

	for (size_t i = 0; i < old->marks.len; i++) {
		size_t at = (hint + i) % old->marks.len;

		if (old->marks.at[at].id == id &&
		    old->host.devices.at[at].name) {
			device = old->host.devices.at[at];
			old->host.devices.at[at] = (struct device){};
			break;
		}
	}
	return device;
}

static void take_answer(struct wire *wire, struct reading *old,
			struct reading *reading)
{
	struct device *device = vec_push(&reading->host.devices);
	struct answer answer;
	char *name = NULL;
	bool fresh;

	wire_string(wire, &name);
	wire_value(wire, &answer);
	fresh = answer.kind == ANSWER_WHOLE || answer.kind == ANSWER_VALUES;
	*device = take_device(old, reading->marks.len, answer.id);
	if (fresh)
		probe_carry(wire, device, answer.kind == ANSWER_WHOLE);
	else if (answer.kind == ANSWER_TIMED_OUT)
		forget_values(device, READ_TIMED_OUT);
	free(device->name);
	device->name = name;
	*vec_push(&reading->marks) = (struct device_mark){ answer.id, fresh };
}

static void take_reply(struct sampler *sampler)
{
	struct wire wire = { .reading = true,
			     .data = sampler->reply.data,
			     .len = sampler->reply.len,
			     .pos = sizeof(size_t) };
	struct reading *reading = &sampler->reading;
	struct reading old = { .host.devices = reading->host.devices,
			       .marks = reading->marks };
	size_t count;
	int err;

	memset(&reading->host.devices, 0, sizeof(reading->host.devices));
	memset(&reading->marks, 0, sizeof(reading->marks));
	wire_value(&wire, &err);
	if (err)
		strings_add(&reading->host.problems,
			    xasprintf("cannot list %s: %s",
				      SYS_CLASS_INFINIBAND, strerror(err)));
	wire_value(&wire, &count);
	while (count--)
		take_answer(&wire, &old, reading);
	host_free(&old.host);
	vec_free(&old.marks);
}

bool sampler_read(struct sampler *sampler)
{
	struct reading *reading = &sampler->reading;
	bool had_child = sampler->child;
	int err = ask(sampler);

	/* Someone killed it, and another can still take this sample. */
	if (err == EPIPE && had_child) {
		end_child(sampler);
		err = ask(sampler);
	}
	strings_free(&reading->host.problems);
	if (!err) {
		take_reply(sampler);
		return true;
	}
	end_child(sampler);
	if (err == ECANCELED)
		return false;
	strings_add(&reading->host.problems,
		    xasprintf("the reading process failed: %s", strerror(err)));
	vec_for_each(device, &reading->host.devices)
		forget_values(device, READ_FAILED);
	vec_for_each(mark, &reading->marks)
		mark->fresh = false;
	return true;
}

void sampler_free(struct sampler *sampler)
{
	end_child(sampler);
	host_free(&sampler->reading.host);
	vec_free(&sampler->reading.marks);
	free(sampler->reply.data);
}
