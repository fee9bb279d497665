// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Follows a host's devices and its clocks from one round to the next. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "track/log.h"
#include "track/port_sample.h"
#include "track/tracker.h"

enum {
	/* Bounds the memory on a host whose devices keep getting new names. */
	MAX_ABSENT = 1024,
	/* Less than this between two clocks may be the scheduler's doing. */
	CLOCK_STEP_MS = 1000,
	STALL_MS = 2000,
};

#define ADD_EVENT(tracker, code, device, port, ...)                            \
	events_add(&(tracker)->sample.events, code, (tracker)->sample.time_ms, \
		   device, port, __VA_ARGS__)

static void track_time(struct tracker *tracker, const struct host *host)
{
	struct sample *sample = &tracker->sample;
	uint64_t elapsed = host->start_ms - sample->boot_ms;
	int64_t step = (int64_t)(host->wall_ms - sample->time_ms - elapsed);

	sample->time_ms = host->wall_ms;
	sample->boot_ms = host->start_ms;
	if (!tracker->readings)
		return;
	sample->elapsed_ms = elapsed;
	if (imaxabs(step) > CLOCK_STEP_MS)
		ADD_EVENT(tracker, EVENT_CLOCK_STEP, NULL, NUMBER_UNKNOWN,
			  "the clock was set %s by %s",
			  step < 0 ? "back" : "forward",
			  format_duration(imaxabs(step)));
	if (elapsed > 2 * tracker->interval_ms + STALL_MS &&
	    elapsed <= sample->time_ms)
		events_add_gap(&sample->events, sample->time_ms - elapsed,
			       sample->time_ms);
}

static struct port_sample *find_absent(struct tracker *tracker,
				       const struct port_sample *ps)
{
	vec_for_each(old, &tracker->sample.absent)
		if (!port_sample_compare(old, ps))
			return old;
	return NULL;
}

static void forget_absent(struct tracker *tracker, struct port_sample *ps)
{
	port_sample_free(ps);
	port_samples_remove(&tracker->sample.absent, ps);
}

/* It takes the place of an earlier port sample of that name, or else of the oldest. */
static void make_absent(struct tracker *tracker, struct port_sample *ps)
{
	struct port_samples *absent = &tracker->sample.absent;
	struct port_sample *old = find_absent(tracker, ps);

	if (old || absent->len >= MAX_ABSENT)
		forget_absent(tracker, old ?: absent->at);
	*vec_push(absent) = *ps;
}

static const struct device *find_by_id(const struct host *host, uint64_t id)
{
	for (size_t i = 0; i < host->devices.len; i++)
		if (host->devices.at[i].id == id)
			return &host->devices.at[i];
	return NULL;
}

static struct tracked_device *find_tracked(const struct tracker *tracker,
					   uint64_t id)
{
	vec_for_each(device, &tracker->devices)
		if (device->id == id)
			return device;
	return NULL;
}

static bool same_devices(const struct tracker *tracker, const struct host *host)
{
	if (tracker->devices.len != host->devices.len)
		return false;
	for (size_t i = 0; i < host->devices.len; i++)
		if (tracker->devices.at[i].id != host->devices.at[i].id ||
		    strcmp(tracker->devices.at[i].name,
			   host->devices.at[i].name))
			return false;
	return true;
}

/* Port samples follow their device to its new name, or become absent with it. */
static void move_ports(struct tracker *tracker, const struct host *host)
{
	struct port_samples *ports = &tracker->sample.ports;
	size_t next = 0, kept = 0;

	vec_for_each(old, &tracker->devices) {
		const struct device *device = find_by_id(host, old->id);
		bool renamed = device && strcmp(device->name, old->name);

		if (!device)
			ADD_EVENT(tracker, EVENT_DEVICE_REMOVED, old->name,
				  NUMBER_UNKNOWN, "the device is gone");
		if (renamed)
			ADD_EVENT(tracker, EVENT_DEVICE_RENAMED, device->name,
				  NUMBER_UNKNOWN, "renamed from %s", old->name);
		for (; next < ports->len &&
		       !strcmp(ports->at[next].device, old->name);
		     next++) {
			struct port_sample *ps = &ports->at[next];

			if (renamed) {
				xreplace(&ps->device, device->name);
				ps->serial = ++tracker->serials;
			}
			if (device)
				ports->at[kept++] = *ps;
			else
				make_absent(tracker, ps);
		}
	}
	ports->len = kept;
	vec_sort(ports, port_sample_compare);
}

static void forget_devices(struct tracker *tracker)
{
	vec_for_each(device, &tracker->devices) {
		free(device->name);
		free(device->key);
	}
	vec_free(&tracker->devices);
}

static void track_devices(struct tracker *tracker, const struct host *host)
{
	__typeof__(tracker->devices) now = {};

	if (same_devices(tracker, host))
		return;
	move_ports(tracker, host);
	for (size_t i = 0; i < host->devices.len; i++) {
		const char *name = host->devices.at[i].name;
		uint64_t id = host->devices.at[i].id;
		const struct tracked_device *old = find_tracked(tracker, id);

		if (!old && tracker->readings)
			ADD_EVENT(tracker, EVENT_DEVICE_ADDED, name,
				  NUMBER_UNKNOWN, "the device appeared");
		*vec_push(&now) =
			(struct tracked_device){ id, xstrdup(name),
						 old ? xstrdup(old->key) : NULL,
						 old && old->stuck };
	}
	forget_devices(tracker);
	tracker->devices = now;
}

static bool is_alike(const struct device *a, const struct device *b)
{
	return a->node_guid.value == b->node_guid.value &&
	       !strcmp(a->parent ?: "", b->parent ?: "");
}

/*
 * Its bus address and its GUID, since rxe lacks the one and EFA on Linux 6.1 the
 * other. Its name is added where those two do not single it out.
 */
static char *make_key(const struct host *host, const struct device *device)
{
	bool named = !device->parent && !device->node_guid.value;
	char *raw, *key;

	vec_for_each(other, &host->devices)
		named |= other != device && is_alike(other, device);
	raw = xasprintf("%s %016" PRIx64 "%s%s", device->parent ?: "-",
			device->node_guid.value, named ? " " : "",
			named ? device->name : "");
	key = text_for_json(raw); /* as the state file will have it */
	free(raw);
	return key;
}

/* A port sample that an earlier run saved, or a reload took away, goes on where it was. */
static void bring_back(struct tracker *tracker,
		       const struct tracked_device *device)
{
	struct sample *sample = &tracker->sample;
	size_t kept = 0;

	vec_for_each(old, &sample->absent) {
		struct port_sample *ps;

		if (strcmp(old->key, device->key) ||
		    port_samples_find(&sample->ports, device->name,
				      old->port)) {
			sample->absent.at[kept++] = *old;
			continue;
		}
		ps = port_samples_insert(&sample->ports, device->name,
					 old->port);
		free(old->device);
		old->device = ps->device;
		*ps = *old;
		ps->serial = ++tracker->serials;
		if (ps->gone_ms)
			ps->log_before = sample->log.last;
		ps->read_ms = ps->gone_ms = 0;
		ps->last_link = (struct link){};
		vec_for_each(series, &ps->series)
			series->returned = true;
	}
	sample->absent.len = kept;
}

/* A new adapter under an old name takes over its totals, which must not fall. */
static struct port_sample *add_port_sample(struct tracker *tracker,
					   const struct tracked_device *device,
					   struct number port)
{
	struct port_sample *ps =
		port_samples_insert(&tracker->sample.ports, device->name, port);
	struct port_sample *old = find_absent(tracker, ps);

	ps->key = xstrdup(device->key);
	ps->serial = ++tracker->serials;
	ps->span_ms = tracker->sample.elapsed_ms;
	if (old) {
		vec_for_each(series, &old->series)
			port_sample_add_series(ps, series->name)->total =
				series->total;
		forget_absent(tracker, old);
	}
	return ps;
}

static void update_port(struct tracker *tracker, const struct host *host,
			const struct device *device, const struct port *port)
{
	struct number num = port ? number_of(port->num) : NUMBER_UNKNOWN;
	struct port_sample *ps =
		port_samples_find(&tracker->sample.ports, device->name, num);

	if (!ps && (port || device->counters.len))
		ps = add_port_sample(
			tracker,
			&tracker->devices.at[device - host->devices.at], num);
	/* A concurrent run may have read later than this one, and saved first. */
	if (!ps || ps->end_ms > host->start_ms)
		return;
	if (ps->instance && device->instance &&
	    ps->instance != device->instance)
		ps->log_before = tracker->sample.log.last;
	ps->instance = device->instance ?: ps->instance;
	if (!ps->read_ms)
		vec_for_each(function, &host->pci)
			ps->is_on_pci |=
				text_equal(function->address, device->parent);
	track_port(&tracker->sample, ps, device, port,
		   tracker_keeps_ms(tracker));
	ps->end_ms = host->end_ms;
}

static void track_stuck(struct tracker *tracker, struct tracked_device *tracked,
			const struct device *device)
{
	const char *problem = device_read_problem(device);

	if (problem && !tracked->stuck)
		ADD_EVENT(tracker, EVENT_DEVICE_TIMEOUT, device->name,
			  NUMBER_UNKNOWN, "%s", problem);
	else if (!problem && tracked->stuck)
		ADD_EVENT(tracker, EVENT_DEVICE_RECOVERED, device->name,
			  NUMBER_UNKNOWN, "the device answers again");
	tracked->stuck = problem;
}

/* A device that is there, but has not said which it is, may be the absent one. */
static void mark_gone(struct tracker *tracker, const struct host *host)
{
	struct sample *sample = &tracker->sample;

	vec_for_each(ps, &sample->absent)
		if (!ps->gone_ms && ps->end_ms <= host->start_ms &&
		    selection_has_port(&tracker->selection, ps->device,
				       ps->port.value) &&
		    !selection_excludes_function(&tracker->selection,
						 port_sample_address(ps)) &&
		    (!host_find_device(host, ps->device) ||
		     port_samples_find(&sample->ports, ps->device, ps->port)))
			ps->gone_ms = sample->boot_ms;
}

static void begin_interval(struct sample *sample)
{
	vec_for_each(ps, &sample->ports) {
		ps->link = (struct link){};
		ps->new_drops = 0;
		ps->span_ms = sample->elapsed_ms;
		vec_for_each(series, &ps->series) {
			series->delta = NUMBER_UNKNOWN;
			series->rise = (struct rise){};
			series->span_ms = 0;
		}
	}
}

void tracker_forget_boot(struct tracker *tracker)
{
	struct sample *sample = &tracker->sample;

	port_samples_free(&sample->absent);
	kernel_log_free(&sample->log);
	faults_free(&sample->faults);
	repairs_free(&sample->repairs);
	sample->ever_read = 0;
	sample->log_judged = tracker->log_merged = NUMBER_UNKNOWN;
}

void tracker_note_boot(struct tracker *tracker, const struct host *host)
{
	if (!host->boot_id || text_equal(host->boot_id, tracker->boot_id))
		return;
	xreplace(&tracker->boot_id, host->boot_id);
	tracker_forget_boot(tracker);
}

bool tracker_update(struct tracker *tracker, const struct host *host)
{
	struct sample *sample = &tracker->sample;

	if (tracker->readings > 1)
		events_free(&sample->events);
	tracker_note_boot(tracker, host);
	sample->host = host->name;
	track_time(tracker, host);
	track_devices(tracker, host);
	vec_for_each(device, &host->devices) {
		struct tracked_device *tracked =
			&tracker->devices.at[device - host->devices.at];

		track_stuck(tracker, tracked, device);
		if (device->fresh && !tracked->key) {
			tracked->key = make_key(host, device);
			bring_back(tracker, tracked);
		}
	}
	begin_interval(sample);
	vec_for_each(device, &host->devices) {
		if (!device->fresh)
			continue;
		update_port(tracker, host, device, NULL);
		vec_for_each(port, &device->ports)
			update_port(tracker, host, device, port);
	}
	track_log(sample, host, &tracker->log_merged,
		  lifetime_of_line(&tracker->lifetimes));
	if (!host->problems.len)
		mark_gone(tracker, host);
	sample->ever_read |= host->sources.read;
	return tracker->readings++;
}

void tracker_free(struct tracker *tracker)
{
	forget_devices(tracker);
	free(tracker->boot_id);
	sample_free(&tracker->sample);
}
