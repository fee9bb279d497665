// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Writes samples as a segment's text, which says only what has changed. */
#include "base/parse.h"
#include "history/format.h"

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
	put(encoder, "\t");
	for (const unsigned char *c = (const void *)(text ?: ""); *c; c++) {
		char escape[sizeof("\\xff")];

		if (*c >= ' ' && *c < 0x7f && *c != '\\') {
			*reserve(encoder, 1) = (char)*c;
			continue;
		}
		snprintf(escape, sizeof(escape), "\\x%02x", *c);
		put(encoder, escape);
	}
}

static void put_number(struct encoder *encoder, struct number number)
{
	put(encoder, "\t");
	put(encoder, number.known ? format_u64(number.value) : "-");
}

static void begin_line(struct encoder *encoder, const char *word,
		       const struct encoded_port *ps)
{
	put(encoder, word);
	put_text(encoder, ps->device);
	put_number(encoder, ps->port);
}

static void put_names(struct encoder *encoder, struct encoded_port *known,
		      const struct port_sample *ps)
{
	begin_line(encoder, "counters", known);
	while (known->columns.len < ps->series.len) {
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
	put_number(encoder, number_of(ps->span_ms));
	vec_for_each(series, &ps->series) {
		if (!series_has_own_span(ps, series))
			continue;
		put_number(encoder, number_of(series - ps->series.at + 1));
		put_number(encoder, number_of(series->span_ms));
	}
	put(encoder, "\n");
}

static void put_port(struct encoder *encoder, struct encoded_port *known,
		     const struct port_sample *ps, uint64_t elapsed_ms)
{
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
	put_number(encoder, number_of(event->time_ms));
	put_number(encoder, number_of(event->lasted_ms));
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
	put(encoder, word);
	put_text(encoder, one->device);
	put_number(encoder, one->port);
	put_text(encoder, one->kind);
	put_text(encoder, one->name);
}

static void put_facts(struct encoder *encoder, const struct lasting_facts *now)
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

		if (was && was->since_ms == one->since_ms &&
		    lasting_fact_same_details(was, one))
			continue;
		begin_fact(encoder, "#holds", one);
		put_number(encoder, number_of(one->since_ms));
		put_number(encoder, number_of(one->earlier));
		vec_for_each(detail, &one->details)
			put_text(encoder, *detail);
		put(encoder, "\n");
		lasting_facts_put(known, one);
	}
}

void encode_sample(struct encoder *encoder, const struct segment_header *header,
		   const struct sample *sample, bool after_gap)
{
	bool is_first = !encoder->has_header;

	encoder->text.len = 0;
	if (is_first) {
		encoder->has_header = true;
		put(encoder, HISTORY_MAGIC);
		put_number(encoder, number_of(HISTORY_VERSION));
		put_text(encoder, header->host);
		put_number(encoder, number_of(header->interval_ms));
		put(encoder, "\n");
	}
	if (after_gap)
		put(encoder, "start\n");
	if (!same_ports(encoder, &sample->ports))
		align_ports(encoder, &sample->ports);
	for (size_t i = 0; i < sample->ports.len; i++)
		put_port(encoder, &encoder->ports.at[i], &sample->ports.at[i],
			 sample->elapsed_ms);
	if (is_first || sample->facts_changed)
		put_facts(encoder, &sample->facts);
	vec_for_each(event, &sample->events)
		put_event(encoder, event);
	put(encoder, "sample");
	put_number(encoder, number_of(sample->time_ms));
	put_number(encoder, number_of(sample->elapsed_ms));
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
