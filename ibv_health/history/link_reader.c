// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads a history's links by day: from their files, or else from the segments. */
#include <errno.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "health/evaluate.h"
#include "history/link_files.h"
#include "history/link_reader.h"
#include "history/reader.h"

struct file_pass {
	const struct link_reader *reader;
	VEC(uint64_t) days; /* that have rows */
};

static bool has_rows(const struct file_pass *pass, uint64_t day)
{
	for (size_t i = pass->days.len; i--;)
		if (pass->days.at[i] == day)
			return true;
	return false;
}

static void take_stored(void *context, const struct link_day *row)
{
	struct file_pass *pass = context;
	const struct link_reader *reader = pass->reader;

	if (row->day < reader->past_day || row->day > reader->last_day)
		return;
	if (!has_rows(pass, row->day))
		*vec_push(&pass->days) = row->day;
	reader->take(reader->context, row);
}

static bool is_network_port(const struct sample *sample,
			    const struct port_sample *ps)
{
	vec_for_each(one, &sample->facts)
		if (lasting_fact_is(one, FACT_ROLE) &&
		    number_same(one->port, ps->port) &&
		    !strcmp(one->device, ps->device))
			return false;
	return ps->port.known;
}

/* Sets what only a tracker's sample has. seen keeps each port from sample to sample. */
static void complete(struct sample *sample, struct port_samples *seen)
{
	vec_for_each(ps, &sample->ports) {
		struct port_sample *last = port_samples_get_same(seen, ps);
		uint64_t before = drop_tally_total(&last->tally);
		bool is_up = number_is(ps->link.state, IBV_PORT_ACTIVE);

		if (sample->facts_changed || !last->read_ms)
			last->permanent = is_network_port(sample, ps);
		last->read_ms = sample->time_ms;
		last->tally.by_state +=
			last->up && ps->link.state.known && !is_up;
		last->up = ps->link.state.known ? is_up : last->up;
		sample_count_drops(&last->tally, sample, ps);
		ps->permanent = last->permanent;
		ps->new_drops = (int64_t)MIN(
			drop_tally_total(&last->tally) - before, UINT32_MAX);
		vec_for_each(event, &sample->events)
			ps->new_drops +=
				event->member &&
				text_equal(event->device, ps->device) &&
				number_same(event->port, ps->port);
	}
}

/* Returns whether a segment of that day is damaged or forbidden. */
static bool read_segments(const struct link_reader *reader, uint64_t day)
{
	struct history_reader history = {
		.path = reader->path,
		.window = { .since_ms = day * DAY_MS,
			    .until_ms = (day + 1) * DAY_MS - 1 },
		.quiet = true,
	};
	int err = history_open(&history);
	struct port_samples seen = {};
	struct link_days days = {};
	struct sample *sample;

	while (!err && (sample = history_next(&history))) {
		complete(sample, &seen);
		link_days_add_sample(&days, sample);
	}
	vec_for_each(row, &days)
		if (row->day == day)
			reader->take(reader->context, row);
	link_days_free(&days);
	port_samples_free(&seen);
	history_close(&history);
	return err || history.damaged || history.denied;
}

void link_reader_run(const struct link_reader *reader, struct strings *limits)
{
	struct history_reader history = { .path = reader->path };
	struct file_pass pass = { .reader = reader };
	int err = history_open(&history);
	bool lacks_some = false;

	if (!err)
		err = link_files_read(history.dir, reader->past_day,
				      reader->last_day, take_stored, &pass);
	vec_for_each(segment, &history.segments) {
		uint64_t day = segment->start_ms / DAY_MS;

		if (day < reader->first_day || day > reader->last_day ||
		    has_rows(&pass, day))
			continue;
		*vec_push(&pass.days) = day;
		lacks_some |= read_segments(reader, day);
	}
	if (err == EPROTO)
		strings_add(
			limits,
			xstrdup("a newer ibv_health wrote a part of its history"));
	else if (err == EBADMSG || lacks_some)
		strings_add(
			limits,
			xstrdup("a part of its history is damaged, or not for this user"));
	else if (err && err != ENOENT)
		strings_add(limits,
			    xasprintf("cannot read the history in %s: %s",
				      reader->path, strerror(err)));
	vec_free(&pass.days);
	history_close(&history);
}
