// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What history makes of many samples: longer steps, and the onset of errors. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "history/digest.h"

#define QUIET_MS (60 * 1000)

static struct row *same_row(struct rows *rows, const struct row *row)
{
	struct row *same = rows_find(rows, row->device, row->port) ?:
				   rows_insert(rows, row->device, row->port);

	row_set_driver(same, row->driver);
	return same;
}

static struct series *same_series(struct row *in, const struct row *row,
				  const struct series *series)
{
	return row_find_series(in, series->name, series - row->series.at) ?:
		       row_add_series(in, series->name);
}

/* The span of a counter's next reading covers one that was missed. */
static void add_row(struct row *sum, const struct row *row)
{
	vec_for_each(series, &row->series) {
		struct series *to = same_series(sum, row, series);

		to->reading = series->reading;
		to->saturated |= series->saturated;
		if (to->saturated)
			to->delta = NUMBER_UNKNOWN;
		else if (series->delta.known)
			to->delta = number_of(add_capped(to->delta.value,
							 series->delta.value));
		if (series->delta.known)
			to->span_ms = add_capped(to->span_ms,
						 series_span(row, series));
		if (!series->info->is_slow)
			sum->span_ms = MAX(sum->span_ms, to->span_ms);
	}
	sum->link = row->link;
}

void sample_add(struct sample *sum, const struct sample *sample)
{
	sum->time_ms = sample->time_ms;
	sum->elapsed_ms = add_capped(sum->elapsed_ms, sample->elapsed_ms);
	vec_for_each(row, &sample->rows)
		add_row(same_row(&sum->rows, row), row);
	events_copy(&sum->events, &sample->events);
}

static void mark_rise(struct sample *sample, const struct row *row,
		      const struct series *series, struct rows *seen)
{
	struct number *last =
		&same_series(same_row(seen, row), row, series)->reading;

	if (!last->known ||
	    sample->time_ms - last->value > QUIET_MS + series_span(row, series))
		events_add(&sample->events, EVENT_COUNTER_ERRORS,
			   sample->time_ms, row->device, row->port,
			   "%s began to rise: by %" PRIu64 " in %s",
			   series->name, series->delta.value,
			   format_duration(series_span(row, series)))
			->counter = xstrdup(series->name);
	*last = number_of(sample->time_ms);
}

void sample_mark_errors(struct sample *sample, struct rows *seen)
{
	/* A link-down counter has its own event. */
	vec_for_each(row, &sample->rows)
		vec_for_each(series, &row->series)
			if (series->delta.value && series_is_error(series) &&
			    series->info->grade != GRADE_LINK_DOWN &&
			    series->info->grade != GRADE_MEMBER_DOWN)
				mark_rise(sample, row, series, seen);
}
