// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What changed while no recorder ran. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "history/gap.h"

#define ADD_EVENT(code, port, ...)                                 \
	events_add(&sample->events, EVENT_##code, sample->time_ms, \
		   row->device, port, __VA_ARGS__)

static bool has_device(const struct rows *rows, const char *device)
{
	vec_for_each(row, rows)
		if (!strcmp(row->device, device))
			return true;
	return false;
}

static bool begins_device(const struct rows *rows, const struct row *row)
{
	return row == rows->at || strcmp(row->device, row[-1].device);
}

/* Whether the recorder itself has told of it, as after a full disk. */
static bool is_told(const struct events *events, size_t count,
		    const struct row *row)
{
	for (size_t i = 0; i < count; i++)
		if (text_equal(events->at[i].device, row->device) &&
		    (!events->at[i].port.known ||
		     number_same(events->at[i].port, row->port)))
			return true;
	return false;
}

static void add_counter_changes(struct sample *sample, const struct row *old,
				const struct row *row)
{
	uint64_t drops = 0;
	bool restarted = false;

	vec_for_each(series, &row->series) {
		const struct series *was = row_find_series(
			old, series->name, series - row->series.at);
		uint64_t now = minus_capped(series->reading.value,
					    series->delta.value);

		if (!was || !was->reading.known || !series->reading.known)
			continue;
		if (series->info->grade == GRADE_LINK_DOWN)
			drops = MAX(drops,
				    minus_capped(now, was->reading.value));
		restarted |= series->info->role && now < was->reading.value;
	}
	if (restarted)
		ADD_EVENT(COUNTER_RESET, row->port,
			  "its counters began anew during the gap");
	else if (drops)
		ADD_EVENT(LINK_FLAP, row->port,
			  "the link went down %" PRIu64
			  " time%s during the gap",
			  drops, plural(drops));
}

void gap_add_changes(struct sample *sample, const struct rows *before)
{
	size_t told = sample->events.len;

	vec_for_each(row, before)
		if (begins_device(before, row) &&
		    !has_device(&sample->rows, row->device) &&
		    !is_told(&sample->events, told, row))
			ADD_EVENT(
				DEVICE_REMOVED, NUMBER_UNKNOWN,
				"the device is no longer recorded after the gap");
	vec_for_each(row, &sample->rows) {
		const struct row *old =
			rows_find(before, row->device, row->port);

		if (!old || is_told(&sample->events, told, row))
			continue;
		events_add_link_change(&sample->events, sample->time_ms, row,
				       &old->link, &row->link);
		add_counter_changes(sample, old, row);
	}
}
