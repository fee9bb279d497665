// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What changed while no recorder ran. */
#include <inttypes.h>

#include "base/text.h"
#include "history/gap.h"

#define ADD_EVENT(code, port, ...)                                             \
	events_add(&sample->events, EVENT_##code, sample->time_ms, ps->device, \
		   port, __VA_ARGS__)

static bool has_device(const struct port_samples *ports, const char *device)
{
	vec_for_each(ps, ports)
		if (!strcmp(ps->device, device))
			return true;
	return false;
}

static bool begins_device(const struct port_samples *ports,
			  const struct port_sample *ps)
{
	return ps == ports->at || strcmp(ps->device, ps[-1].device);
}

/* Whether the recorder itself has told of it, as after a full disk. */
static bool is_told(const struct events *events, size_t count,
		    const struct port_sample *ps)
{
	for (size_t i = 0; i < count; i++)
		if (text_equal(events->at[i].device, ps->device) &&
		    (!events->at[i].port.known ||
		     number_same(events->at[i].port, ps->port)))
			return true;
	return false;
}

static void add_counter_changes(struct sample *sample,
				const struct port_sample *old,
				const struct port_sample *ps)
{
	struct drop_tally tally = {};
	uint64_t drops;
	bool restarted = false;

	vec_for_each(series, &ps->series) {
		const struct series *was = port_sample_find_series(
			old, series->name, series - ps->series.at);
		uint64_t now = minus_capped(series->reading.value,
					    series->delta.value);

		if (!was || !was->reading.known || !series->reading.known)
			continue;
		drop_tally_add(
			&tally, series->info,
			(struct rise){ .kind = RISE_EXACT,
				       .amount = minus_capped(
					       now, was->reading.value) });
		restarted |= series->info->role && now < was->reading.value;
	}
	drops = drop_tally_total(&tally);
	if (restarted)
		ADD_EVENT(COUNTER_RESET, ps->port,
			  "its counters began anew during the gap");
	else if (drops)
		ADD_EVENT(LINK_FLAP, ps->port,
			  "the link went down %" PRIu64
			  " time%s during the gap",
			  drops, plural(drops));
}

void gap_add_changes(struct sample *sample, const struct port_samples *before)
{
	size_t told = sample->events.len;

	vec_for_each(ps, before)
		if (begins_device(before, ps) &&
		    !has_device(&sample->ports, ps->device) &&
		    !is_told(&sample->events, told, ps))
			ADD_EVENT(
				DEVICE_REMOVED, NUMBER_UNKNOWN,
				"the device is no longer recorded after the gap");
	vec_for_each(ps, &sample->ports) {
		const struct port_sample *old =
			port_samples_find(before, ps->device, ps->port);

		if (!old || is_told(&sample->events, told, ps))
			continue;
		events_add_link_change(&sample->events, sample->time_ms, ps,
				       &old->link, &ps->link);
		add_counter_changes(sample, old, ps);
	}
}
