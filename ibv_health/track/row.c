// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What one port did since its last reading: its link, rises and drops. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "track/row.h"

enum {
	/* The kernel may take a second to tell a device of its netdev's carrier. */
	BURST_MS = 2000,
	/* Bounds the memory of a link that flaps without end. */
	MAX_DROPS = 256,
};

#define ADD_EVENT(code, ...)                                       \
	events_add(&sample->events, EVENT_##code, sample->time_ms, \
		   row->device, row->port, __VA_ARGS__)

static struct number latest(struct number before, struct number now)
{
	return now.known ? now : before;
}

static void track_link(struct sample *sample, struct row *row,
		       const struct port *port)
{
	const struct link old = row->last_link;
	struct link *now = &row->last_link;

	row->link = (struct link){ port->state, port->phys_state,
				   port->rate_mbps, port->lanes };
	*now = (struct link){ latest(old.state, port->state),
			      latest(old.phys_state, port->phys_state),
			      latest(old.rate_mbps, port->rate_mbps),
			      latest(old.lanes, port->lanes) };
	if (port_is_up(port)) {
		row->up = row->ever_up = true;
	} else if (row->up && port->state.known && port->phys_state.known &&
		   port->phys_state.value != PORT_PHYS_LINK_UP) {
		row->up = false;
		row->burst.by_state++;
	}
	events_add_link_change(&sample->events, sample->time_ms, row, &old,
			       now);
}

static void track_counter(struct sample *sample, struct row *row,
			  struct series *series, const struct counter *counter)
{
	uint64_t value = counter->reading.value;
	struct event *event = NULL;
	struct rise rise = {};

	if (series->info->unit != UNIT_GAUGE)
		rise = counter_rise(series->reading, counter);
	series->rise = rise;
	series->span_ms = rise.kind ? sample->boot_ms - series->read_ms : 0;
	series->total = series->info->unit == UNIT_GAUGE ?
				value :
				add_capped(series->total,
					   rise.kind ? rise.amount : value);
	/* What happened while its device was away belongs to no interval. */
	if (rise.kind == RISE_EXACT && !series->returned)
		series->delta = number_of(rise.amount);
	if (series->delta.value && !series->info->is_slow)
		row->span_ms = MAX(row->span_ms, series->span_ms);

	if (rise.kind == RISE_AFTER_RESET && !series->returned)
		event = ADD_EVENT(COUNTER_RESET,
				  "%s fell from %" PRIu64 " to %" PRIu64,
				  series->name, series->reading.value, value);
	else if (counter->saturated && !series->saturated)
		event = ADD_EVENT(COUNTER_SATURATED,
				  "%s has stopped at its maximum, %" PRIu64,
				  series->name, value);
	if (event)
		event->counter = xstrdup(series->name);
	series->reading = counter->reading;
	series->saturated = counter->saturated;
	series->read_ms = sample->boot_ms;
	series->returned = false;
}

/* Beyond MAX_DROPS the oldest are merged, so that their number is not lost. */
static void add_drop(struct row *row, struct drop newest, uint64_t keep_ms)
{
	struct drop *drops;
	size_t first = 0;

	/* After a gap longer than the window, no two of them need lie in it. */
	newest.count = newest.time_ms - row->end_ms > keep_ms ?
			       1 :
			       MIN(newest.count, UINT32_MAX);
	*vec_push(&row->drops) = newest;
	drops = row->drops.at;
	while (newest.time_ms - drops[first].time_ms > keep_ms)
		first++;
	for (; row->drops.len - first > MAX_DROPS; first++)
		if (!strcmp(drops[first].member, drops[first + 1].member))
			drops[first + 1].count += drops[first].count;
	row->drops.len -= first;
	memmove(drops, drops + first, row->drops.len * sizeof(*drops));
}

static uint64_t most_seen(const struct burst *burst)
{
	return MAX(burst->by_state, MAX(burst->by_device, burst->by_netdev));
}

/* before is the size of the burst before this reading. */
static void track_drops(struct sample *sample, struct row *row, uint64_t before,
			uint64_t keep_ms)
{
	struct burst *burst = &row->burst;
	uint64_t fresh = most_seen(burst) - before, now = sample->boot_ms;

	/* It ends only in a later reading, where a late witness has had its say. */
	if (!fresh) {
		if (now - burst->last_ms > BURST_MS)
			*burst = (struct burst){};
		return;
	}
	burst->last_ms = now;
	if (MAX(burst->by_device, burst->by_netdev) > before)
		ADD_EVENT(LINK_FLAP, "the link went down %" PRIu64 " time%s",
			  fresh, plural(fresh));
	add_drop(row, (struct drop){ now, fresh, "" }, keep_ms);
}

/* before is the reading that the series had. */
static void track_member(struct sample *sample, struct row *row,
			 const struct series *series, struct number before,
			 uint64_t keep_ms)
{
	struct drop drop = { sample->boot_ms, series->rise.amount, "" };

	if (!counter_member(series->name, drop.member))
		return;
	if (series->info->unit == UNIT_GAUGE) {
		ADD_EVENT(BOND_CHANGE, "its member %s %s", drop.member,
			  before.value ? "has stopped working" : "works again");
	} else if (series->rise.kind == RISE_EXACT) {
		ADD_EVENT(LINK_FLAP,
			  "its member %s went down %" PRIu64 " time%s",
			  drop.member, drop.count, plural(drop.count));
		add_drop(row, drop, keep_ms);
	}
}

void track_row(struct sample *sample, struct row *row,
	       const struct device *device, const struct port *port,
	       uint64_t keep_ms)
{
	const struct counters *counters =
		port ? &port->counters : &device->counters;
	uint64_t burst_before = most_seen(&row->burst);

	row_set_driver(row, device->family);
	if (row->read_ms)
		row->span_ms = sample->boot_ms - row->read_ms;
	if (port)
		track_link(sample, row, port);
	for (size_t i = 0; i < counters->len; i++) {
		const struct counter *counter = &counters->at[i];
		struct series *series =
			row_find_series(row, counter->name, i) ?:
				row_add_series(row, counter->name);
		uint64_t *seen = counter->source == SOURCE_NETDEV_COUNTERS ?
					 &row->burst.by_netdev :
					 &row->burst.by_device;
		struct number before = series->reading;

		if (counter->reading.known && !counter->stale)
			track_counter(sample, row, series, counter);
		if (counter->source == SOURCE_BOND &&
		    number_changed(before, series->reading))
			track_member(sample, row, series, before, keep_ms);
		if (series->info->grade == GRADE_LINK_DOWN)
			*seen = add_capped(*seen, series->rise.amount);
	}
	track_drops(sample, row, burst_before, keep_ms);
	row->read_ms = sample->boot_ms;
	row->ever_read |= port ? port->sources.read : device->sources.read;
	row->permanent =
		!device->is_vf && port && port_role(port) == PORT_NETWORK;
}
