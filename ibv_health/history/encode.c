// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes samples as a segment's text, which says only what has changed. */
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "history/fields.h"
#include "history/format.h"

enum {
	/* Of one field. Escapes make it up to four times as long. */
	MAX_TEXT = 4096,
	/* With one more field, a line is still within HISTORY_MAX_LINE. */
	LONG_LINE = HISTORY_MAX_LINE / 2,
};

struct encoded_port {
	char *device;
	struct number port;
	uint64_t serial;
	struct link link;
	VEC(struct column {
		struct number reading; /* as a reader has worked it out */
		bool saturated;
		bool moving;
	})
	columns;
};

static char *reserve(struct encoder *encoder, size_t len)
{
	if (len > encoder->text.cap - encoder->text.len) {
		encoder->text.cap = 2 * (encoder->text.len + len);
		encoder->text.data =
			xreallocarray(encoder->text.data, encoder->text.cap, 1);
	}
	encoder->text.len += len;
	return encoder->text.data + encoder->text.len - len;
}

static void put(struct encoder *encoder, const char *text)
{
	size_t len = strlen(text);

	memcpy(reserve(encoder, len), text, len);
}

static void put_text(struct encoder *encoder, const char *text)
{
	char escape[FIELD_ESCAPE_SIZE];
	size_t len = text ? strnlen(text, MAX_TEXT) : 0;

	put(encoder, "\t");
	for (size_t i = 0; i < len; i++)
		put(encoder, field_escape(escape, text[i]));
	encoder->left_out += len && text[len];
}

static void put_number(struct encoder *encoder, struct number number)
{
	put(encoder, "\t");
	put(encoder, number.known ? format_u64(number.value) : "-");
}

static struct number time_of(uint64_t ms)
{
	return number_of(MIN(ms, HISTORY_MAX_TIME));
}

static void begin_line(struct encoder *encoder, const char *word,
		       const struct encoded_port *ps)
{
	encoder->line_start = encoder->text.len;
	put(encoder, word);
	put_text(encoder, ps->device);
	put_number(encoder, ps->port);
}

static bool line_is_long(const struct encoder *encoder)
{
	return encoder->text.len - encoder->line_start > LONG_LINE;
}

static void put_names(struct encoder *encoder, struct encoded_port *known,
		      const struct port_sample *ps)
{
	begin_line(encoder, "counters", known);
	while (known->columns.len < ps->series.len) {
		if (line_is_long(encoder)) {
			put(encoder, "\n");
			begin_line(encoder, "counters", known);
		}
		put_text(encoder, ps->series.at[known->columns.len].name);
		(void)vec_push(&known->columns);
	}
	put(encoder, "\n");
}

static void put_link(struct encoder *encoder, struct encoded_port *known,
		     const struct link *link)
{
	known->link = *link;
	begin_line(encoder, "link", known);
	put_number(encoder, link->state);
	put_number(encoder, link->phys_state);
	put_number(encoder, link->rate_mbps);
	put_number(encoder, link->lanes);
	put(encoder, "\n");
}

/* Counters that stand still, as most do, take no room in a sample. */
static void put_deltas(struct encoder *encoder, struct encoded_port *known,
		       const struct port_sample *ps)
{
	bool any = false, widened = false;

	for (size_t i = 0; i < ps->series.len; i++) {
		struct number delta = ps->series.at[i].delta;
		struct column *column = &known->columns.at[i];

		if (number_is(delta, 0))
			continue;
		any = true;
		widened |= !column->moving;
		column->moving = true;
		if (delta.known && column->reading.known)
			column->reading.value += delta.value;
	}
	if (widened) {
		begin_line(encoder, "moving", known);
		for (size_t i = 0; i < ps->series.len; i++)
			if (known->columns.at[i].moving)
				put_number(encoder, number_of(i + 1));
		put(encoder, "\n");
	}
	if (!any)
		return;
	begin_line(encoder, "delta", known);
	for (size_t i = 0; i < ps->series.len; i++)
		if (known->columns.at[i].moving)
			put_number(encoder, ps->series.at[i].delta);
	put(encoder, "\n");
}

static void put_readings(struct encoder *encoder, struct encoded_port *known,
			 const struct port_sample *ps)
{
	bool any = false;

	for (size_t i = 0; i < ps->series.len; i++) {
		const struct series *series = &ps->series.at[i];
		struct column *column = &known->columns.at[i];

		if (number_same(column->reading, series->reading) &&
		    column->saturated == series->saturated)
			continue;
		if (!any)
			begin_line(encoder, "reading", known);
		any = true;
		column->reading = series->reading;
		column->saturated = series->saturated;
		put_number(encoder, number_of(i + 1));
		put_number(encoder, series->reading);
		if (series->saturated)
			put(encoder, "+");
	}
	if (any)
		put(encoder, "\n");
}

static void put_spans(struct encoder *encoder, const struct encoded_port *known,
		      const struct port_sample *ps, uint64_t elapsed_ms)
{
	bool any = ps->span_ms != elapsed_ms;

	vec_for_each(series, &ps->series)
		any |= series_has_own_span(ps, series);
	if (!any)
		return;
	begin_line(encoder, "span", known);
	put_number(encoder, time_of(ps->span_ms));
	vec_for_each(series, &ps->series) {
		if (!series_has_own_span(ps, series))
			continue;
		put_number(encoder, number_of(series - ps->series.at + 1));
		put_number(encoder, time_of(series->span_ms));
	}
	put(encoder, "\n");
}

static void put_port(struct encoder *encoder, struct encoded_port *known,
		     const struct port_sample *whole, uint64_t elapsed_ms)
{
	struct port_sample fitting = *whole, *ps = &fitting;

	ps->series.len = MIN(whole->series.len, HISTORY_MAX_COUNTERS);
	encoder->left_out += whole->series.len - ps->series.len;
	if (!known->device) {
		known->device = xstrdup(ps->device);
		known->port = ps->port;
		known->serial = ps->serial;
		put_names(encoder, known, ps);
		if (ps->driver) {
			begin_line(encoder, "#driver", known);
			put_text(encoder, ps->driver->name);
			put(encoder, "\n");
		}
	} else if (known->columns.len < ps->series.len) {
		put_names(encoder, known, ps);
	}
	if (!link_same(&known->link, &ps->link))
		put_link(encoder, known, &ps->link);
	put_deltas(encoder, known, ps);
	put_readings(encoder, known, ps);
	put_spans(encoder, known, ps, elapsed_ms);
}

static void free_port(struct encoded_port *ps)
{
	free(ps->device);
	vec_free(&ps->columns);
}

static bool same_ports(const struct encoder *encoder,
		       const struct port_samples *ports)
{
	if (encoder->ports.len != ports->len)
		return false;
	for (size_t i = 0; i < ports->len; i++)
		if (encoder->ports.at[i].serial != ports->at[i].serial)
			return false;
	return true;
}

/* Makes encoder->ports parallel to port samples, with zeroed ones for the new. */
static void align_ports(struct encoder *encoder,
			const struct port_samples *ports)
{
	__typeof__(encoder->ports) old = encoder->ports;

	memset(&encoder->ports, 0, sizeof(encoder->ports));
	while (encoder->ports.len < ports->len)
		(void)vec_push(&encoder->ports);
	vec_for_each(known, &old) {
		const struct port_sample *ps =
			port_samples_find(ports, known->device, known->port);

		if (ps && ps->serial == known->serial) {
			encoder->ports.at[ps - ports->at] = *known;
			continue;
		}
		begin_line(encoder, "gone", known);
		put(encoder, "\n");
		free_port(known);
	}
	vec_free(&old);
}

static void put_event(struct encoder *encoder, const struct event *event)
{
	put(encoder, "event");
	put_text(encoder, event->device);
	put_number(encoder, event->port);
	put_number(encoder, time_of(event->time_ms));
	put_number(encoder, number_of(MIN(event->lasted_ms,
					  minus_capped(HISTORY_MAX_TIME,
						       event->time_ms))));
	put_text(encoder, event->code);
	put_text(encoder, event->counter);
	put_text(encoder, event->message);
	if (event->member)
		put_text(encoder, event->member);
	put(encoder, "\n");
}

static void begin_fact(struct encoder *encoder, const char *word,
		       const struct lasting_fact *one)
{
	encoder->line_start = encoder->text.len;
	put(encoder, word);
	put_text(encoder, one->device);
	put_number(encoder, one->port);
	put_text(encoder, one->kind);
	put_text(encoder, one->name);
}

static void put_facts(struct encoder *encoder, enum history_part part,
		      const struct lasting_facts *now)
{
	struct lasting_facts *known = &encoder->facts;

	for (size_t i = known->len; i--;) {
		if (lasting_facts_find(now, &known->at[i]))
			continue;
		begin_fact(encoder, "#ended", &known->at[i]);
		put(encoder, "\n");
		lasting_facts_remove(known, &known->at[i]);
	}
	vec_for_each(one, now) {
		const struct lasting_fact *was = lasting_facts_find(known, one);

		if (!part_has_fact(part, one) ||
		    (was && was->since_ms == one->since_ms &&
		     lasting_fact_same_details(was, one)))
			continue;
		if (!was && known->len == HISTORY_MAX_FACTS) {
			encoder->left_out++;
			continue;
		}
		begin_fact(encoder, "#holds", one);
		put_number(encoder, time_of(one->since_ms));
		put_number(encoder, number_of(one->earlier));
		vec_for_each(detail, &one->details) {
			if (line_is_long(encoder))
				encoder->left_out++;
			else
				put_text(encoder, *detail);
		}
		put(encoder, "\n");
		lasting_facts_put(known, one);
	}
}

static void put_ports(struct encoder *encoder, const struct sample *sample)
{
	struct port_samples ports = sample->ports;

	ports.len = MIN(ports.len, HISTORY_MAX_PORTS);
	encoder->left_out += sample->ports.len - ports.len;
	if (!same_ports(encoder, &ports))
		align_ports(encoder, &ports);
	for (size_t i = 0; i < ports.len; i++)
		put_port(encoder, &encoder->ports.at[i], &ports.at[i],
			 sample->elapsed_ms);
}

/* One place is kept for the event that says what was left out. */
static void put_events(struct encoder *encoder, enum history_part part,
		       const struct events *events)
{
	size_t count = 0;

	vec_for_each(event, events) {
		if (!part_has_event(part, event))
			continue;
		if (++count < HISTORY_MAX_EVENTS)
			put_event(encoder, event);
		else
			encoder->left_out++;
	}
}

static void put_left_out(struct encoder *encoder, uint64_t time_ms)
{
	struct events events = {};

	put_event(encoder,
		  events_add(&events, EVENT_LEFT_OUT, time_ms, NULL,
			     NUMBER_UNKNOWN,
			     "the format's limits leave out or cut %zu item%s",
			     encoder->left_out, plural(encoder->left_out)));
	events_free(&events);
}

static void put_header(struct encoder *encoder,
		       const struct segment_header *header)
{
	encoder->has_header = true;
	put(encoder, HISTORY_MAGIC);
	put_number(encoder, number_of(HISTORY_VERSION));
	put_text(encoder, header->host);
	put_number(encoder, time_of(header->interval_ms));
	put(encoder, header->part == PART_PORTS ? "\n#apart\n" : "\n");
}

void encode_sample(struct encoder *encoder, const struct segment_header *header,
		   const struct sample *sample, bool after_gap)
{
	bool is_first = !encoder->has_header;
	size_t left_out_before = encoder->left_out;

	encoder->text.len = encoder->left_out = 0;
	if (is_first)
		put_header(encoder, header);
	if (after_gap)
		put(encoder, "start\n");
	if (header->part == PART_PORTS)
		put_ports(encoder, sample);
	if (is_first || sample->facts_changed)
		put_facts(encoder, header->part, &sample->facts);
	put_events(encoder, header->part, &sample->events);
	if (encoder->left_out && encoder->left_out != left_out_before)
		put_left_out(encoder, sample->time_ms);
	encoder->has_news = encoder->text.len;
	put(encoder, "sample");
	put_number(encoder, time_of(sample->time_ms));
	put_number(encoder, time_of(sample->elapsed_ms));
	put(encoder, "\n");
}

void encoder_free(struct encoder *encoder)
{
	vec_for_each(ps, &encoder->ports)
		free_port(ps);
	vec_free(&encoder->ports);
	lasting_facts_free(&encoder->facts);
	free(encoder->text.data);
	memset(encoder, 0, sizeof(*encoder));
}
