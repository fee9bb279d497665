// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a sample, and freeing it. */
#include <inttypes.h>
#include <math.h>

#include "base/parse.h"
#include "health/evaluate.h"
#include "model/names.h"
#include "model/sample.h"

struct event *events_add(struct events *events, const char *code,
			 uint64_t time_ms, const char *device,
			 struct number port, const char *fmt, ...)
{
	struct event *event = vec_push(events);
	va_list ap;

	event->code = xstrdup(code);
	event->time_ms = time_ms;
	event->device = xstrdup(device);
	event->port = port;
	va_start(ap, fmt);
	event->message = xvasprintf(fmt, ap);
	va_end(ap);
	return event;
}

static char *describe_rate(const struct link *link)
{
	const char *gbps = format_gbps(link->rate_mbps.value);

	if (!link->lanes.known)
		return xasprintf("%s Gb/s", gbps);
	return xasprintf("%s Gb/s (%" PRIu64 "X)", gbps, link->lanes.value);
}

void events_add_link_change(struct events *events, uint64_t time_ms,
			    const struct row *row, const struct link *old,
			    const struct link *now)
{
	char from[LINK_NAME_SIZE], to[LINK_NAME_SIZE];

	if (number_changed(old->state, now->state) ||
	    number_changed(old->phys_state, now->phys_state))
		events_add(events, EVENT_STATE_CHANGE, time_ms, row->device,
			   row->port, "%s -> %s", link_name(from, old),
			   link_name(to, now));
	if (number_changed(old->rate_mbps, now->rate_mbps) ||
	    number_changed(old->lanes, now->lanes)) {
		char *before = describe_rate(old), *after = describe_rate(now);

		events_add(events, EVENT_RATE_CHANGE, time_ms, row->device,
			   row->port, "%s -> %s", before, after);
		free(before);
		free(after);
	}
}

void events_add_gap(struct events *events, uint64_t from_ms, uint64_t to_ms)
{
	uint64_t lasted = to_ms - from_ms;
	struct event *gap =
		events_add(events, EVENT_GAP, from_ms, NULL, NUMBER_UNKNOWN,
			   "no samples for %s", format_duration(lasted));

	gap->lasted_ms = lasted;
}

void events_copy(struct events *to, const struct events *from)
{
	vec_for_each(event, from) {
		struct event *copy = events_add(to, event->code, event->time_ms,
						event->device, event->port,
						"%s", event->message);

		copy->lasted_ms = event->lasted_ms;
		copy->counter = xstrdup(event->counter);
	}
}

const struct event *events_find(const struct events *events, const char *code)
{
	vec_for_each(event, events)
		if (!strcmp(event->code, code))
			return event;
	return NULL;
}

void events_free(struct events *events)
{
	vec_for_each(event, events) {
		free(event->code);
		free(event->device);
		free(event->counter);
		free(event->message);
	}
	vec_free(events);
}

bool link_same(const struct link *a, const struct link *b)
{
	return number_same(a->state, b->state) &&
	       number_same(a->phys_state, b->phys_state) &&
	       number_same(a->rate_mbps, b->rate_mbps) &&
	       number_same(a->lanes, b->lanes);
}

const char *link_name(char buf[LINK_NAME_SIZE], const struct link *link)
{
	const char *phys = phys_state_name(link->phys_state);

	if (number_is(link->phys_state, 0) ||
	    (number_is(link->phys_state, PORT_PHYS_LINK_UP) &&
	     !number_is(link->state, IBV_PORT_DOWN)))
		phys = NULL;
	snprintf(buf, LINK_NAME_SIZE, "%s%s%s", state_name(link->state) ?: "?",
		 phys ? "/" : "", phys ?: "");
	return buf;
}

int row_compare(const void *a, const void *b)
{
	const struct row *x = a, *y = b;
	int order = strcmp(x->device, y->device);

	if (order || x->port.known != y->port.known)
		return order ?: x->port.known - y->port.known;
	return ORDER(x->port.value, y->port.value);
}

struct row *rows_find(const struct rows *rows, const char *device,
		      struct number port)
{
	const struct row key = { .device = (char *)device, .port = port };

	if (!rows->len)
		return NULL;
	return bsearch(&key, rows->at, rows->len, sizeof(key), row_compare);
}

struct row *rows_find_key(const struct rows *rows, const struct row *row)
{
	vec_for_each(other, rows)
		if (number_same(other->port, row->port) &&
		    !strcmp(other->key, row->key))
			return other;
	return NULL;
}

struct row *rows_insert(struct rows *rows, const char *device,
			struct number port)
{
	const struct row fresh = { .device = xstrdup(device), .port = port };
	struct row *row = vec_push(rows);

	for (; row > rows->at && row_compare(row - 1, &fresh) > 0; row--)
		*row = row[-1];
	*row = fresh;
	return row;
}

void rows_remove(struct rows *rows, struct row *row)
{
	rows->len--;
	memmove(row, row + 1, (rows->at + rows->len - row) * sizeof(*row));
}

struct row *rows_get_same(struct rows *rows, const struct row *row)
{
	struct row *same = rows_find(rows, row->device, row->port) ?:
				   rows_insert(rows, row->device, row->port);

	row_set_driver(same, row->driver);
	return same;
}

void rows_free(struct rows *rows)
{
	vec_for_each(row, rows)
		row_free(row);
	vec_free(rows);
}

void row_set_driver(struct row *row, const struct driver *driver)
{
	if (row->driver == driver)
		return;
	row->driver = driver;
	vec_for_each(series, &row->series)
		series->info = counter_info(driver, series->name);
}

struct series *row_add_series(struct row *row, const char *name)
{
	struct series *series = vec_push(&row->series);

	series->name = xstrdup(name);
	series->info = counter_info(row->driver, name);
	return series;
}

struct series *row_find_series(const struct row *row, const char *name,
			       size_t hint)
{
	if (hint < row->series.len && !strcmp(row->series.at[hint].name, name))
		return &row->series.at[hint];
	vec_for_each(series, &row->series)
		if (!strcmp(series->name, name))
			return series;
	return NULL;
}

struct series *row_get_same(struct row *in, const struct row *row,
			    const struct series *series)
{
	return row_find_series(in, series->name, series - row->series.at) ?:
		       row_add_series(in, series->name);
}

const struct series *row_role(const struct row *row, enum counter_role role)
{
	const struct series *best = NULL;

	/* An earlier row of the catalogue is the better source. */
	vec_for_each(series, &row->series)
		if (series->info->role == role && series->reading.known &&
		    (!best || series->info < best->info))
			best = series;
	return best;
}

struct number row_traffic(const struct row *row, enum counter_role role)
{
	const struct series *series = row_role(row, role);
	uint64_t amount;

	if (!series || !series->delta.known ||
	    __builtin_mul_overflow(series->delta.value, series->info->scale,
				   &amount))
		return NUMBER_UNKNOWN;
	return number_of(amount);
}

double series_per_second(const struct row *row, const struct series *series)
{
	if (!series || !series->delta.known || !series_span(row, series))
		return NAN;
	return (double)series->delta.value * 1000 /
	       (double)series_span(row, series);
}

struct number row_errors(const struct row *row)
{
	struct number sum = NUMBER_UNKNOWN;

	vec_for_each(series, &row->series)
		if (series_is_error(series) && series->delta.known)
			sum = number_of(
				add_capped(sum.value, series->delta.value));
	return sum;
}

bool row_errors_at_least(const struct row *row)
{
	vec_for_each(series, &row->series)
		if (series_is_error(series) && series_missed_some(series))
			return true;
	return false;
}

struct congestion row_congestion(const struct row *row)
{
	struct congestion found = { NAN, NAN, NAN, NAN };

	vec_for_each(series, &row->series) {
		enum counter_grade grade = series->info->grade;
		double rate = grade >= GRADE_PAUSE_US ?
				      series_per_second(row, series) :
				      NAN;

		if (isnan(rate))
			continue;
		if (grade == GRADE_PAUSE_US)
			found.paused = fmax(found.paused, fmin(rate / 1e6, 1));
		else if (grade == GRADE_ECN)
			found.marked =
				rate ? rate / series_per_second(
						      row,
						      row_role(row,
							       ROLE_RX_PACKETS)) :
				       0;
		else if (grade == GRADE_CNP)
			found.cnps = rate;
		else
			found.waits = rate;
	}
	if (found.marked > 1)
		found.marked = 1;
	return found;
}

void row_forget_minute(struct row *row)
{
	vec_for_each(series, &row->series)
		series->minute = (struct rise){};
}

bool row_has_carried(const struct row *row)
{
	vec_for_each(series, &row->series)
		if (series->info->role != ROLE_NONE && series->reading.value)
			return true;
	return false;
}

void row_free(struct row *row)
{
	vec_for_each(series, &row->series)
		free(series->name);
	vec_free(&row->series);
	vec_free(&row->drops);
	free(row->device);
	free(row->key);
}

void sample_free(struct sample *sample)
{
	rows_free(&sample->rows);
	rows_free(&sample->absent);
	events_free(&sample->events);
	lasting_facts_free(&sample->facts);
	kernel_log_free(&sample->log);
	faults_free(&sample->faults);
	repairs_free(&sample->repairs);
}
