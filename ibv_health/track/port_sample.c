// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What one port did since its last reading: its link, and its counters' rises. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "track/drops.h"
#include "track/port_sample.h"

#define ADD_EVENT(code, ...)                                                   \
	events_add(&sample->events, EVENT_##code, sample->time_ms, ps->device, \
		   ps->port, __VA_ARGS__)

static struct number latest(struct number before, struct number now)
{
	return now.known ? now : before;
}

/* Returns whether the state shows that the link has dropped. */
static bool track_link(struct sample *sample, struct port_sample *ps,
		       const struct port *port)
{
	const struct link old = ps->last_link;
	struct link *now = &ps->last_link;
	bool fell = false;

	ps->link = (struct link){ port->state, port->phys_state,
				  port->rate_mbps, port->lanes };
	*now = (struct link){ latest(old.state, port->state),
			      latest(old.phys_state, port->phys_state),
			      latest(old.rate_mbps, port->rate_mbps),
			      latest(old.lanes, port->lanes) };
	if (port_is_up(port)) {
		ps->up = true;
		/* Without a LID it has never been of use. */
		ps->ever_up |=
			!port_is_infiniband(port) || !number_is(port->lid, 0);
	} else if (ps->up && port->state.known && port->phys_state.known &&
		   port->phys_state.value != PORT_PHYS_LINK_UP) {
		ps->up = false;
		fell = true;
	}
	events_add_link_change(&sample->events, sample->time_ms, ps, &old, now);
	return fell;
}

/* A port sample's minutes begin together, so that its errors and its packets compare. */
static void turn_minute(struct port_sample *ps)
{
	if (ps->minute_from_ms && ps->end_ms < ps->minute_from_ms + MINUTE_MS)
		return;
	ps->minute_from_ms = ps->end_ms;
	port_sample_forget_minute(ps);
}

static void add_to_minute(struct series *series)
{
	if (series->minute.kind != RISE_EXACT ||
	    series->rise.kind != RISE_EXACT) {
		series->minute = series->rise;
		series->minute_ms = series->span_ms;
		return;
	}
	series->minute.amount =
		add_capped(series->minute.amount, series->rise.amount);
	series->minute_ms += series->span_ms;
}

static void track_counter(struct sample *sample, struct port_sample *ps,
			  struct series *series, const struct counter *counter)
{
	uint64_t value = counter->reading.value;
	struct event *event = NULL;
	struct rise rise = {};

	if (series->info->unit != UNIT_GAUGE)
		rise = counter_rise(series->reading, counter);
	series->rise = rise;
	series->span_ms = rise.kind ? counter->read_ms - series->read_ms : 0;
	add_to_minute(series);
	series->total = series->info->unit == UNIT_GAUGE ?
				value :
				add_capped(series->total,
					   rise.kind ? rise.amount : value);
	/* What happened while its device was away belongs to no interval. */
	if (rise.kind == RISE_EXACT && !series->returned)
		series->delta = number_of(rise.amount);
	if (series->delta.value && counter_is_vital(series->info) &&
	    !series->info->is_slow)
		ps->span_ms = MAX(ps->span_ms, series->span_ms);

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
	series->read_ms = counter->read_ms;
	series->returned = false;
}

/* before is the reading that the series had. */
static void track_member(struct sample *sample, const struct port_sample *ps,
			 const struct series *series, struct number before)
{
	char member[MEMBER_SIZE];

	if (series->info->unit == UNIT_GAUGE &&
	    number_changed(before, series->reading) &&
	    counter_member(series->name, member))
		ADD_EVENT(BOND_CHANGE, "its member %s %s", member,
			  before.value ? "has stopped working" : "works again");
}

void track_port(struct sample *sample, struct port_sample *ps,
		const struct device *device, const struct port *port,
		uint64_t keep_ms)
{
	struct drop_input now = { .sample = sample,
				  .ps = ps,
				  .device = device,
				  .port = port,
				  .keep_ms = keep_ms };
	const struct counters *counters =
		port ? &port->counters : &device->counters;
	const struct source_status *sources =
		port ? &port->sources : &device->sources;

	port_sample_set_driver(ps, device->family);
	if (ps->read_ms)
		ps->span_ms = sample->boot_ms - ps->read_ms;
	turn_minute(ps);
	if (port)
		now.fell = track_link(sample, ps, port);
	for (size_t i = 0; i < counters->len; i++) {
		const struct counter *counter = &counters->at[i];
		struct series *series =
			port_sample_find_series(ps, counter->name, i) ?:
				port_sample_add_series(ps, counter->name);
		struct number before = series->reading;

		if (!counter->reading.known ||
		    (before.known && counter->read_ms <= series->read_ms))
			continue;
		if (counter_is_setting(series->info) &&
		    number_changed(before, counter->reading))
			*vec_push(&now.changed) =
				(struct changed_setting){ counter->name,
							  series->read_ms };
		track_counter(sample, ps, series, counter);
		if (counter->source == SOURCE_BOND)
			track_member(sample, ps, series, before);
	}
	track_drops(&now);
	vec_free(&now.changed);
	if (port && port->guid.value)
		ps->guid = port->guid.value;
	ps->read_ms = sample->boot_ms;
	ps->ever_read |= sources->read;
	ps->busy_ms = sources->busy ? ps->busy_ms ?: sample->boot_ms : 0;
	ps->permanent =
		!device->is_vf && port && port_role(port) == PORT_NETWORK;
}
