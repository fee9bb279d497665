// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads a segment's text back into samples, within the limits of format.h. */
#include "base/text.h"
#include "history/fields.h"
#include "history/format.h"

/* The counters that a port sample's delta lines are about. */
struct port_columns {
	VEC(size_t) moving;
	bool has_span, has_deltas; /* in this sample */
	bool has_old_deltas; /* its series still have an earlier sample's */
};

/* Columns count from 1 in the text, and from 0 in the result. */
static size_t take_column(struct fields *fields, const struct port_sample *ps)
{
	uint64_t column = take_at_most(fields, ps->series.len);

	if (!column)
		fields_fail(fields, "a number out of range");
	return column - 1;
}

static struct port_columns *columns_of(const struct decoder *decoder,
				       const struct port_sample *ps)
{
	return &decoder->columns.at[ps - decoder->sample.ports.at];
}

static void read_counters(struct decoder *decoder, struct port_sample *ps,
			  struct fields *fields)
{
	while (fields->next && ps->series.len < HISTORY_MAX_COUNTERS)
		port_sample_add_series(ps, take_text(fields))->delta =
			number_of(0);
	if (fields->next)
		fields_fail(fields, "too many counters");
}

static void read_driver(struct decoder *decoder, struct port_sample *ps,
			struct fields *fields)
{
	port_sample_set_driver(ps, driver_by_name(take_text(fields)));
}

static void read_link(struct decoder *decoder, struct port_sample *ps,
		      struct fields *fields)
{
	ps->link.state = take_number(fields);
	ps->link.phys_state = take_number(fields);
	ps->link.rate_mbps = take_number(fields);
	ps->link.lanes = take_number(fields);
}

static void list_risen(struct port_sample *ps, struct series *series)
{
	if (!series->is_listed)
		*vec_push(&ps->risen) = series - ps->series.at;
	series->is_listed = true;
}

/* Most samples replace them all, so that is done only when they do not. */
static void clear_old_deltas(struct port_columns *columns,
			     struct port_sample *ps)
{
	for (size_t i = 0; columns->has_old_deltas && i < columns->moving.len;
	     i++)
		ps->series.at[columns->moving.at[i]].delta = number_of(0);
	columns->has_old_deltas = false;
}

static void read_moving(struct decoder *decoder, struct port_sample *ps,
			struct fields *fields)
{
	struct port_columns *columns = columns_of(decoder, ps);

	clear_old_deltas(columns, ps);
	columns->moving.len = 0;
	while (fields->next)
		*vec_push(&columns->moving) = take_column(fields, ps);
}

static void read_delta(struct decoder *decoder, struct port_sample *ps,
		       struct fields *fields)
{
	struct port_columns *columns = columns_of(decoder, ps);

	columns->has_deltas = true;
	columns->has_old_deltas = false;
	vec_for_each(column, &columns->moving) {
		struct series *series = &ps->series.at[*column];

		/* Most counters are not read for most samples. */
		if (fields->next && fields->next[0] == '-' &&
		    fields->next[1] == '\t') {
			fields->next += 2;
			series->delta = NUMBER_UNKNOWN;
			continue;
		}
		series->delta = take_number(fields);
		if (!series->delta.value)
			continue;
		list_risen(ps, series);
		if (series->reading.known)
			series->reading.value += series->delta.value;
	}
	if (fields->next)
		fields_fail(fields, "more deltas than moving counters");
}

static void read_reading(struct decoder *decoder, struct port_sample *ps,
			 struct fields *fields)
{
	clear_old_deltas(columns_of(decoder, ps), ps);
	while (fields->next) {
		size_t column = take_column(fields, ps);
		struct counter now = {};
		struct series *series;

		now.reading = take_marked_number(fields, &now.saturated);
		if (fields->fault)
			return;
		series = &ps->series.at[column];
		if (!series->delta.known && series->info->unit != UNIT_GAUGE)
			series->rise = counter_rise(series->reading, &now);
		list_risen(ps, series);
		series->saturated = now.saturated;
		series->reading = now.reading;
	}
}

static void read_span(struct decoder *decoder, struct port_sample *ps,
		      struct fields *fields)
{
	ps->span_ms = take_at_most(fields, HISTORY_MAX_TIME);
	columns_of(decoder, ps)->has_span = true;
	while (fields->next) {
		size_t column = take_column(fields, ps);
		uint64_t span_ms = take_at_most(fields, HISTORY_MAX_TIME);

		if (!fields->fault)
			ps->series.at[column].span_ms = span_ms;
	}
}

static void read_gone(struct decoder *decoder, struct port_sample *ps,
		      struct fields *fields)
{
	struct port_columns *columns = columns_of(decoder, ps);

	vec_free(&columns->moving);
	decoder->columns.len--;
	memmove(columns, columns + 1,
		(decoder->columns.at + decoder->columns.len - columns) *
			sizeof(*columns));
	port_sample_free(ps);
	port_samples_remove(&decoder->sample.ports, ps);
}

static struct port_sample *
add_port_sample(struct decoder *decoder, const char *device, struct number port)
{
	struct port_sample *ps =
		port_samples_insert(&decoder->sample.ports, device, port);
	struct port_columns *last = vec_push(&decoder->columns);
	struct port_columns *columns = columns_of(decoder, ps);

	memmove(columns + 1, columns, (last - columns) * sizeof(*columns));
	memset(columns, 0, sizeof(*columns));
	ps->driver = driver_by_device(device);
	ps->lists_risen = true;
	return ps;
}

/* Lines that begin with a device and a port; the commonest is first. */
static const struct row_line {
	const char *word;
	void (*read)(struct decoder *decoder, struct port_sample *ps,
		     struct fields *fields);
} port_lines[] = {
	{ "delta", read_delta },     { "moving", read_moving },
	{ "reading", read_reading }, { "link", read_link },
	{ "span", read_span },	     { "counters", read_counters },
	{ "gone", read_gone },	     { "#driver", read_driver },
};

static void read_port_line(struct decoder *decoder, const struct row_line *line,
			   struct fields *fields)
{
	const char *device = take_text(fields);
	struct number port = take_number(fields);
	struct port_sample *ps =
		port_samples_find(&decoder->sample.ports, device, port);

	if (!ps && line->read != read_counters)
		fields_fail(fields, "a port that no counters line has named");
	if (!ps && decoder->sample.ports.len == HISTORY_MAX_PORTS)
		fields_fail(fields, "too many ports");
	if (!fields->fault)
		line->read(decoder,
			   ps ?: add_port_sample(decoder, device, port),
			   fields);
}

/*
 * Segments of hostinfo.2 have no field for the member of a bond. These words are
 * part of that format, whatever messages say today.
 */
static char *member_in_old_message(const char *message)
{
	const char *member = text_after(message, "its member ");

	return member ? xstrndup(member, strcspn(member, " ")) : NULL;
}

static void read_event(struct decoder *decoder, struct fields *fields)
{
	const char *device = take_text(fields);
	struct number port = take_number(fields);
	uint64_t time_ms = take_at_most(fields, HISTORY_MAX_TIME);
	uint64_t lasted_ms = take_at_most(fields, HISTORY_MAX_TIME - time_ms);
	const char *code = take_text(fields), *counter = take_text(fields);
	const char *message = take_text(fields);
	const char *member = fields->next && !strcmp(code, EVENT_LINK_FLAP) ?
				     take_text(fields) :
				     "";
	struct event *event;

	decoder->names_users |= !strcmp(code, EVENT_DEVICE_OPENED) ||
				!strcmp(code, EVENT_DEVICE_CLOSED);
	if (decoder->sample.events.len == HISTORY_MAX_EVENTS)
		fields_fail(fields, "too many events");
	if (fields->fault)
		return;
	event = events_add(&decoder->sample.events, code, time_ms,
			   *device ? device : NULL, port, "%s", message);
	event->lasted_ms = lasted_ms;
	event->counter = xstrdup(*counter ? counter : NULL);
	if (!strcmp(code, EVENT_LINK_FLAP))
		event->member = *member ? xstrdup(member) :
					  member_in_old_message(message);
}

static void read_fact(struct decoder *decoder, bool holds,
		      struct fields *fields)
{
	struct lasting_facts *all = &decoder->sample.facts;
	struct lasting_fact one = {}, *old;

	one.device = take_text(fields);
	one.port = take_number(fields);
	one.kind = take_text(fields);
	one.name = take_text(fields);
	if (holds) {
		one.since_ms = take_at_most(fields, HISTORY_MAX_TIME);
		one.earlier = take_at_most(fields, 1);
		while (fields->next)
			*vec_push(&one.details) = take_text(fields);
	}
	decoder->names_users |= lasting_fact_is(&one, FACT_HOLDER);
	old = lasting_facts_find(all, &one);
	if (holds && !old && all->len == HISTORY_MAX_FACTS)
		fields_fail(fields, "too many circumstances");
	if (!fields->fault && holds)
		lasting_facts_put(all, &one);
	else if (!fields->fault && old)
		lasting_facts_remove(all, old);
	decoder->sample.facts_changed = true;
	vec_free(&one.details);
}

static void read_start(struct decoder *decoder)
{
	if (decoder->after_gap)
		return;
	decoder->after_gap = true;
	if (decoder->sample.ports.len)
		port_samples_free(&decoder->before_gap);
	vec_for_each(ps, &decoder->sample.ports) {
		struct port_sample *copy =
			port_samples_get_same(&decoder->before_gap, ps);

		copy->link = ps->link;
		vec_for_each(series, &ps->series)
			port_sample_add_series(copy, series->name)->reading =
				series->reading;
	}
}

static void read_sample(struct decoder *decoder, struct fields *fields)
{
	struct sample *sample = &decoder->sample;

	sample->time_ms = take_at_most(fields, HISTORY_MAX_TIME);
	sample->elapsed_ms = take_at_most(fields, HISTORY_MAX_TIME);
	if (fields->fault)
		return;
	vec_for_each(ps, &sample->ports) {
		clear_old_deltas(columns_of(decoder, ps), ps);
		if (!columns_of(decoder, ps)->has_span)
			ps->span_ms = sample->elapsed_ms;
	}
	sample->host = decoder->host;
	decoder->has_sample = true;
}

static void begin_sample(struct decoder *decoder)
{
	struct sample *sample = &decoder->sample;

	decoder->has_sample = decoder->after_gap = false;
	sample->facts_changed = false;
	events_free(&sample->events);
	vec_for_each(ps, &sample->ports) {
		struct port_columns *columns = columns_of(decoder, ps);

		for (size_t i = 0; columns->has_span && i < ps->series.len; i++)
			ps->series.at[i].span_ms = 0;
		vec_for_each(index, &ps->risen) {
			struct series *series = &ps->series.at[*index];

			series->delta = number_of(0);
			series->rise = (struct rise){};
			series->is_listed = false;
		}
		ps->risen.len = 0;
		columns->has_old_deltas = columns->has_deltas;
		columns->has_span = columns->has_deltas = false;
	}
}

static void read_header(struct decoder *decoder, const char *word,
			struct fields *fields)
{
	const char *host;

	if (strcmp(word, HISTORY_MAGIC))
		fields_fail(fields, "this is not a history segment");
	if (take_at_most(fields, UINT64_MAX) != HISTORY_VERSION)
		fields_fail(fields,
			    "its format version needs a later ibv_health");
	host = take_text(fields);
	xreplace(&decoder->host, *host ? host : NULL);
	if (fields->next)
		decoder->interval_ms = take_at_most(fields, HISTORY_MAX_TIME);
	decoder->sample.facts_changed = true;
}

static void read_line(struct decoder *decoder, struct fields *fields)
{
	const char *word = take_field(fields);

	if (decoder->lines == 1) {
		read_header(decoder, word, fields);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(port_lines); i++) {
		if (*word == *port_lines[i].word &&
		    !strcmp(word, port_lines[i].word)) {
			read_port_line(decoder, &port_lines[i], fields);
			return;
		}
	}
	if (!strcmp(word, "sample"))
		read_sample(decoder, fields);
	else if (!strcmp(word, "event"))
		read_event(decoder, fields);
	else if (!strcmp(word, "start"))
		read_start(decoder);
	else if (!strcmp(word, "#holds") || !strcmp(word, "#ended"))
		read_fact(decoder, !strcmp(word, "#holds"), fields);
	else if (!strcmp(word, "#apart"))
		decoder->is_apart = true;
	else if (*word != '#')
		fields_fail(fields, "an unknown kind of line");
}

static void end_line(struct decoder *decoder)
{
	struct fields fields = { decoder->line, NULL };

	decoder->lines++;
	if (decoder->line_len > HISTORY_MAX_LINE)
		fields_fail(&fields, "it is over the limit of 1 MiB");
	else if (strlen(decoder->line) != decoder->line_len)
		fields_fail(&fields, "it is not text");
	else
		read_line(decoder, &fields);
	if (fields.fault)
		decoder->error =
			xasprintf("line %zu: %s", decoder->lines, fields.fault);
	decoder->line_len = 0;
}

static void add_to_line(struct decoder *decoder, const char *bytes, size_t len)
{
	size_t total = decoder->line_len + len;

	if (total <= HISTORY_MAX_LINE) {
		if (total >= decoder->line_cap) {
			decoder->line_cap = 2 * total + 1;
			decoder->line = xreallocarray(decoder->line,
						      decoder->line_cap, 1);
		}
		memcpy(decoder->line + decoder->line_len, bytes, len);
		decoder->line[total] = '\0';
	}
	decoder->line_len = total;
}

size_t decode_bytes(struct decoder *decoder, const char *bytes, size_t len)
{
	size_t used = 0;

	if (decoder->has_sample)
		begin_sample(decoder);
	while (used < len && !decoder->error && !decoder->has_sample) {
		const char *line = bytes + used;
		const char *newline = memchr(line, '\n', len - used);
		size_t part = newline ? newline - line : len - used;

		add_to_line(decoder, line, part);
		if (newline)
			end_line(decoder);
		used += part + !!newline;
	}
	return used;
}

void decoder_free(struct decoder *decoder)
{
	vec_for_each(columns, &decoder->columns)
		vec_free(&columns->moving);
	vec_free(&decoder->columns);
	sample_free(&decoder->sample);
	port_samples_free(&decoder->before_gap);
	free(decoder->host);
	free(decoder->error);
	free(decoder->line);
}
