// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What one port did since its last reading: its link, rises and drops. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "track/port_sample.h"

enum {
	/* The kernel may take a second to tell a device of its netdev's carrier. */
	TALLY_MS = 2000,
	/* Bounds the memory of a link that flaps without end. */
	MAX_DROPS = 256,
	/* A counter that stays unread for longer is taken to be gone. */
	WITNESS_MS = 10 * MINUTE_MS,
};

#define ADD_EVENT(code, ...)                                                   \
	events_add(&sample->events, EVENT_##code, sample->time_ms, ps->device, \
		   ps->port, __VA_ARGS__)

static struct number latest(struct number before, struct number now)
{
	return now.known ? now : before;
}

static void track_link(struct sample *sample, struct port_sample *ps,
		       const struct port *port)
{
	const struct link old = ps->last_link;
	struct link *now = &ps->last_link;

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
		ps->tally.by_state++;
	}
	events_add_link_change(&sample->events, sample->time_ms, ps, &old, now);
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
	if (series->delta.value && !series->info->is_slow)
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

/* One round's reading of a port sample. */
struct reading {
	struct sample *sample;
	struct port_sample *ps;
	const struct device *device;
	const struct port *port; /* or NULL */
	uint64_t keep_ms;
};

/* Beyond MAX_DROPS the oldest are merged, so that their number is not lost. */
static void add_drop(const struct reading *now, const char *member,
		     uint64_t count)
{
	struct drop newest = { now->sample->boot_ms, MIN(count, UINT32_MAX),
			       "" };
	struct port_sample *ps = now->ps;
	struct drop *drops;
	size_t first = 0;

	/* After a gap longer than the window, no two of them need lie in it. */
	if (newest.time_ms - ps->end_ms > now->keep_ms)
		newest.count = 1;
	snprintf(newest.member, sizeof(newest.member), "%s", member);
	*vec_push(&ps->drops) = newest;
	drops = ps->drops.at;
	while (newest.time_ms - drops[first].time_ms > now->keep_ms)
		first++;
	for (; ps->drops.len - first > MAX_DROPS; first++)
		if (!strcmp(drops[first].member, drops[first + 1].member))
			drops[first + 1].count += drops[first].count;
	ps->drops.len -= first;
	memmove(drops, drops + first, ps->drops.len * sizeof(*drops));
}

static void tell_drop(const struct reading *now, const char *member,
		      uint64_t count)
{
	struct sample *sample = now->sample;
	struct port_sample *ps = now->ps;

	ADD_EVENT(LINK_FLAP, "%s%s went down %" PRIu64 " time%s",
		  *member ? "its member " : "the link", member, count,
		  plural(count))
		->member = *member ? xstrdup(member) : NULL;
	ps->flap_ms = sample->boot_ms;
}

static bool may_have_phy(const struct reading *now)
{
	return now->port && port_has_netdev_phy(now->device, now->port);
}

/*
 * A driver also takes the carrier away while it changes its rings, channels or
 * MTU, so the PHY's count decides where there is one.
 */
static bool phy_decides(const struct reading *now, const char *member)
{
	const struct series *phy = port_sample_find_series(
		now->ps,
		*member ? format_path(MEMBER_COUNTER "%s:" PHY_DROPS, member) :
			  PHY_DROPS,
		0);

	if (!phy || !phy->reading.known || !may_have_phy(now))
		return false;
	if (phy->read_ms == now->sample->boot_ms)
		return phy->rise.kind != RISE_UNKNOWN;
	return phy->read_ms + WITNESS_MS > now->ps->end_ms;
}

/* The port of a bond goes down only with its members. */
static bool phy_decides_for_port(const struct reading *now)
{
	if (!now->port || !now->port->members.len)
		return phy_decides(now, "");
	vec_for_each(member, &now->port->members)
		if (!phy_decides(now, member->netdev))
			return false;
	return true;
}

static uint64_t most_seen(const struct drop_tally *tally)
{
	return MAX(tally->by_state, MAX(tally->by_device, tally->by_netdev));
}

/* before is the size of the burst before this reading. */
static void track_tally(const struct reading *now, uint64_t before)
{
	struct drop_tally *tally = &now->ps->tally;
	uint64_t fresh = most_seen(tally) - before;

	/* A burst outlasts its reading, since a witness may see the drop late. */
	if (!fresh) {
		if (now->sample->boot_ms - tally->last_ms > TALLY_MS)
			*tally = (struct drop_tally){};
		return;
	}
	tally->last_ms = now->sample->boot_ms;
	if (MAX(tally->by_device, tally->by_netdev) > before)
		tell_drop(now, "", fresh);
	if (!phy_decides_for_port(now))
		add_drop(now, "", fresh);
}

/* The drops of a bond's members, and those that a PHY has counted. */
static void track_counted_drops(const struct reading *now)
{
	uint64_t told_ms;

	vec_for_each(series, &now->ps->series) {
		char member[MEMBER_SIZE] = "";

		if (series->info->grade != GRADE_MEMBER_DOWN ||
		    series->rise.kind != RISE_EXACT || !series->rise.amount ||
		    !counter_member(series->name, member))
			continue;
		tell_drop(now, member, series->rise.amount);
		if (!phy_decides(now, member))
			add_drop(now, member, series->rise.amount);
	}
	told_ms = now->ps->flap_ms;
	vec_for_each(series, &now->ps->series) {
		char member[MEMBER_SIZE] = "";

		if (series->rise.kind != RISE_EXACT || !series->rise.amount ||
		    strcmp(series->info->name, PHY_DROPS) || !may_have_phy(now))
			continue;
		counter_member(series->name, member);
		if (told_ms + series->span_ms <= series->read_ms)
			tell_drop(now, member, series->rise.amount);
		add_drop(now, member, series->rise.amount);
	}
}

/* Takes back the newest drop of that link, if it was seen after after_ms. */
static void excuse_drop(struct port_sample *ps, const char *member,
			uint64_t after_ms)
{
	for (size_t i = ps->drops.len; i--;) {
		struct drop *drop = &ps->drops.at[i];

		if (drop->count && drop->time_ms > after_ms &&
		    !strcmp(drop->member, member)) {
			drop->count--;
			break;
		}
	}
	vec_remove_if(drop, &ps->drops, !drop->count, (void)0);
}

/* A setting of a netdev that differs from its reading at before_ms. */
struct changed_setting {
	const char *name;
	uint64_t before_ms;
};

/* One drop for each setting, so that a change cannot hide a link that flaps. */
static void excuse_setting(const struct reading *now,
			   struct changed_setting setting)
{
	char member[MEMBER_SIZE] = "";

	counter_member(setting.name, member);
	if (phy_decides(now, member))
		return;
	excuse_drop(now->ps, member, setting.before_ms);
	if (*member)
		excuse_drop(now->ps, "", setting.before_ms);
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

static void add_witness(struct drop_tally *tally, const struct counter *counter,
			struct rise rise)
{
	if (counter->source != SOURCE_NETDEV_COUNTERS)
		tally->by_device = add_capped(tally->by_device, rise.amount);
	/* A netdev that is made anew starts without a carrier, and counts that. */
	else if (rise.kind != RISE_AFTER_RESET)
		tally->by_netdev = add_capped(tally->by_netdev, rise.amount);
}

void track_port(struct sample *sample, struct port_sample *ps,
		const struct device *device, const struct port *port,
		uint64_t keep_ms)
{
	const struct reading now = { sample, ps, device, port, keep_ms };
	const struct counters *counters =
		port ? &port->counters : &device->counters;
	const struct source_status *sources =
		port ? &port->sources : &device->sources;
	uint64_t tally_before = most_seen(&ps->tally);
	VEC(struct changed_setting) changed = {};

	port_sample_set_driver(ps, device->family);
	if (ps->read_ms)
		ps->span_ms = sample->boot_ms - ps->read_ms;
	turn_minute(ps);
	if (port)
		track_link(sample, ps, port);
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
			*vec_push(&changed) =
				(struct changed_setting){ counter->name,
							  series->read_ms };
		track_counter(sample, ps, series, counter);
		if (counter->source == SOURCE_BOND)
			track_member(sample, ps, series, before);
		if (series->info->grade == GRADE_LINK_DOWN)
			add_witness(&ps->tally, counter, series->rise);
	}
	track_tally(&now, tally_before);
	track_counted_drops(&now);
	vec_for_each(setting, &changed)
		excuse_setting(&now, *setting);
	vec_free(&changed);
	ps->read_ms = sample->boot_ms;
	ps->ever_read |= sources->read;
	ps->busy_ms = sources->busy ? ps->busy_ms ?: sample->boot_ms : 0;
	ps->permanent =
		!device->is_vf && port && port_role(port) == PORT_NETWORK;
}
