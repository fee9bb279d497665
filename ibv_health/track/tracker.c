// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Turns successive readings of a host into samples: deltas, totals, events. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "track/tracker.h"

enum {
	/* Bounds the memory on a host whose devices keep getting new names. */
	MAX_RETIRED = 1024,
	/* Less than this between two clocks may be the scheduler's doing. */
	CLOCK_STEP_MS = 1000,
	STALL_MS = 2000,
	/* The kernel may take a second to tell a device of its netdev's carrier. */
	DROP_RUN_MS = 2000,
};

#define ADD_EVENT(tracker, code, device, port, ...)                            \
	events_add(&(tracker)->sample.events, code, (tracker)->sample.time_ms, \
		   device, port, __VA_ARGS__)

static void track_time(struct tracker *tracker, const struct host *host)
{
	struct sample *sample = &tracker->sample;
	uint64_t elapsed = host->start_ms - tracker->boot_ms;
	int64_t step = (int64_t)(host->wall_ms - sample->time_ms - elapsed);

	sample->time_ms = host->wall_ms;
	tracker->boot_ms = host->start_ms;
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

static struct row *find_retired(struct tracker *tracker, const struct row *row)
{
	vec_for_each(old, &tracker->retired)
		if (!row_compare(old, row))
			return old;
	return NULL;
}

/* It takes the place of an earlier row of that name, or else of the oldest. */
static void retire(struct tracker *tracker, struct row *row)
{
	struct row *old = find_retired(tracker, row);

	if (!old && tracker->retired.len == MAX_RETIRED)
		old = tracker->retired.at;
	if (old) {
		row_free(old);
		rows_remove(&tracker->retired, old);
	}
	*vec_push(&tracker->retired) = *row;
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

/* Rows follow their device to its new name, or retire with it. */
static void move_rows(struct tracker *tracker, const struct host *host)
{
	struct rows *rows = &tracker->sample.rows;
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
		for (; next < rows->len &&
		       !strcmp(rows->at[next].device, old->name);
		     next++) {
			struct row *row = &rows->at[next];

			if (renamed) {
				xreplace(&row->device, device->name);
				row->serial = ++tracker->serials;
			}
			if (device)
				rows->at[kept++] = *row;
			else
				retire(tracker, row);
		}
	}
	rows->len = kept;
	vec_sort(rows, row_compare);
}

static void forget_devices(struct tracker *tracker)
{
	vec_for_each(device, &tracker->devices)
		free(device->name);
	vec_free(&tracker->devices);
}

static void track_devices(struct tracker *tracker, const struct host *host)
{
	__typeof__(tracker->devices) now = {};

	if (same_devices(tracker, host))
		return;
	move_rows(tracker, host);
	for (size_t i = 0; i < host->devices.len; i++) {
		const char *name = host->devices.at[i].name;
		uint64_t id = host->devices.at[i].id;
		const struct tracked_device *old = find_tracked(tracker, id);

		if (!old && tracker->readings)
			ADD_EVENT(tracker, EVENT_DEVICE_ADDED, name,
				  NUMBER_UNKNOWN, "the device appeared");
		*vec_push(&now) = (struct tracked_device){ id, xstrdup(name),
							   old && old->stuck };
	}
	forget_devices(tracker);
	tracker->devices = now;
}

static struct row *get_row(struct tracker *tracker, const char *device,
			   struct number port)
{
	struct row *row = rows_find(&tracker->sample.rows, device, port), *old;

	if (row)
		return row;
	row = rows_insert(&tracker->sample.rows, device, port);
	row->serial = ++tracker->serials;
	row->span_ms = tracker->sample.elapsed_ms;
	old = find_retired(tracker, row);
	if (old) {
		row->series = old->series;
		row->drops.total = old->drops.total;
		vec_for_each(series, &row->series) {
			series->delta = NUMBER_UNKNOWN;
			series->returned = true;
		}
		free(old->device);
		rows_remove(&tracker->retired, old);
	}
	return row;
}

static bool changed(struct number before, struct number now)
{
	return before.known && now.known && before.value != now.value;
}

static struct number latest(struct number before, struct number now)
{
	return now.known ? now : before;
}

static char *describe_rate(const struct link *link)
{
	const char *gbps = format_gbps(link->rate_mbps.value);

	if (!link->lanes.known)
		return xasprintf("%s Gb/s", gbps);
	return xasprintf("%s Gb/s (%" PRIu64 "X)", gbps, link->lanes.value);
}

static void track_link(struct tracker *tracker, struct row *row,
		       const struct port *port)
{
	const struct link old = row->last_link;
	struct link *now = &row->last_link;
	char from[LINK_NAME_SIZE], to[LINK_NAME_SIZE];

	row->link = (struct link){ port->state, port->phys_state,
				   port->rate_mbps, port->lanes };
	*now = (struct link){ latest(old.state, port->state),
			      latest(old.phys_state, port->phys_state),
			      latest(old.rate_mbps, port->rate_mbps),
			      latest(old.lanes, port->lanes) };
	if (number_is(old.phys_state, PORT_PHYS_LINK_UP) &&
	    number_is(old.state, IBV_PORT_ACTIVE) &&
	    changed(old.phys_state, now->phys_state))
		row->drops.by_state++;
	if (changed(old.state, now->state) ||
	    changed(old.phys_state, now->phys_state))
		ADD_EVENT(tracker, EVENT_STATE_CHANGE, row->device, row->port,
			  "%s -> %s", link_name(from, &old),
			  link_name(to, now));
	if (changed(old.rate_mbps, now->rate_mbps) ||
	    changed(old.lanes, now->lanes)) {
		char *before = describe_rate(&old), *after = describe_rate(now);

		ADD_EVENT(tracker, EVENT_RATE_CHANGE, row->device, row->port,
			  "%s -> %s", before, after);
		free(before);
		free(after);
	}
}

/* Returns how far it is known to have risen, even if its delta is unknown. */
static uint64_t track_counter(struct tracker *tracker, const struct row *row,
			      struct series *series,
			      const struct counter *counter)
{
	struct delta delta = counter_delta(series->reading, counter);
	uint64_t value = counter->reading.value;
	struct event *event = NULL;

	if (series->info->unit == UNIT_GAUGE) {
		series->reading = counter->reading;
		series->total = value;
		return 0;
	}
	/* After a reset, what it holds has been counted since. */
	series->total = add_capped(series->total,
				   delta.kind == DELTA_UNKNOWN ||
						   delta.kind == DELTA_RESET ?
					   value :
					   delta.amount);
	/* What happened while its device was away belongs to no interval. */
	if (series->returned)
		delta = (struct delta){ DELTA_UNKNOWN, 0 };
	series->returned = false;
	if (delta.kind == DELTA_EXACT)
		series->delta = number_of(delta.amount);

	if (delta.kind == DELTA_RESET)
		event = ADD_EVENT(tracker, EVENT_COUNTER_RESET, row->device,
				  row->port,
				  "%s fell from %" PRIu64 " to %" PRIu64,
				  series->name, series->reading.value, value);
	else if (counter->saturated && !series->saturated)
		event = ADD_EVENT(tracker, EVENT_COUNTER_SATURATED, row->device,
				  row->port,
				  "%s has stopped at its maximum, %" PRIu64,
				  series->name, value);
	if (event)
		event->counter = xstrdup(series->name);
	series->reading = counter->reading;
	series->saturated = counter->saturated;
	return delta.amount;
}

static void track_drops(struct tracker *tracker, struct row *row)
{
	struct drops *drops = &row->drops;
	uint64_t counted = MAX(drops->by_device, drops->by_netdev);
	uint64_t fresh = MAX(counted, drops->by_state) - drops->in_run;

	if (!fresh) {
		if (tracker->boot_ms - drops->last_ms > DROP_RUN_MS)
			*drops = (struct drops){ .total = drops->total };
		return;
	}
	if (counted > drops->in_run)
		ADD_EVENT(tracker, EVENT_LINK_FLAP, row->device, row->port,
			  "the link went down %" PRIu64 " time%s", fresh,
			  plural(fresh));
	drops->in_run += fresh;
	drops->total = add_capped(drops->total, fresh);
	drops->last_ms = tracker->boot_ms;
}

static void track_counters(struct tracker *tracker, struct row *row,
			   const struct counters *counters)
{
	for (size_t i = 0; i < counters->len; i++) {
		const struct counter *counter = &counters->at[i];
		struct series *series = row_find_series(row, counter->name, i);
		uint64_t rise, *seen;

		series = series ?: row_add_series(row, counter->name);
		if (!counter->reading.known)
			continue;
		rise = track_counter(tracker, row, series, counter);
		seen = counter->source == SOURCE_NETDEV_COUNTERS ?
			       &row->drops.by_netdev :
			       &row->drops.by_device;
		if (series->info->grade == GRADE_LINK_DOWN)
			*seen = add_capped(*seen, rise);
	}
	track_drops(tracker, row);
	if (row->read_ms)
		row->span_ms = tracker->boot_ms - row->read_ms;
	row->read_ms = tracker->boot_ms;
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

static void track_rows(struct tracker *tracker, const struct device *device)
{
	if (device->counters.len)
		track_counters(tracker,
			       get_row(tracker, device->name, NUMBER_UNKNOWN),
			       &device->counters);
	vec_for_each(port, &device->ports) {
		struct row *row =
			get_row(tracker, device->name, number_of(port->num));

		track_link(tracker, row, port);
		track_counters(tracker, row, &port->counters);
	}
}

bool tracker_update(struct tracker *tracker, const struct host *host)
{
	struct sample *sample = &tracker->sample;

	if (tracker->readings > 1)
		events_free(&sample->events);
	track_time(tracker, host);
	track_devices(tracker, host);
	vec_for_each(row, &sample->rows) {
		row->link = (struct link){};
		row->span_ms = sample->elapsed_ms;
		vec_for_each(series, &row->series)
			series->delta = NUMBER_UNKNOWN;
	}
	for (size_t i = 0; i < host->devices.len; i++) {
		const struct device *device = &host->devices.at[i];

		track_stuck(tracker, &tracker->devices.at[i], device);
		if (host->devices.at[i].fresh)
			track_rows(tracker, device);
	}
	return tracker->readings++;
}

void tracker_free(struct tracker *tracker)
{
	forget_devices(tracker);
	rows_free(&tracker->retired);
	sample_free(&tracker->sample);
}
