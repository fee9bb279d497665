// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gathers a history into the columns of a picture. */
#include <math.h>
#include <sys/param.h>

#include "render/plot.h"

double plot_position(const struct plot *plot, uint64_t time_ms)
{
	uint64_t inside = MIN(MAX(time_ms, plot->from_ms), plot->to_ms);

	return (double)(inside - plot->from_ms) * PLOT_COLUMNS /
	       (double)(plot->to_ms - plot->from_ms);
}

static size_t column_of(const struct plot *plot, uint64_t time_ms)
{
	return MIN((size_t)plot_position(plot, time_ms), PLOT_COLUMNS - 1);
}

static int compare(const struct trace *trace, const struct row *row,
		   const char *counter)
{
	const struct row own = { .device = trace->device, .port = trace->port };

	return row_compare(&own, row) ?:
		       strcmp(trace->counter ?: "", counter ?: "");
}

static struct trace *get_trace(struct traces *traces, const struct row *row,
			       const char *counter, bool create)
{
	size_t low = 0, high = traces->len;
	struct trace *trace;

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order = compare(traces->at[middle], row, counter);

		if (!order)
			return traces->at[middle];
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (!create)
		return NULL;
	trace = xcalloc(1, sizeof(*trace));
	trace->device = xstrdup(row->device);
	trace->port = row->port;
	trace->counter = xstrdup(counter);
	for (struct trace **slot = vec_push(traces); slot > traces->at + low;
	     slot--)
		*slot = slot[-1];
	traces->at[low] = trace;
	return trace;
}

/* Spreads an amount over the columns that its interval covers. */
static void spread(const struct plot *plot, struct trace *trace,
		   uint64_t end_ms, uint64_t span_ms, double amount)
{
	double left = plot_position(plot, end_ms - MIN(span_ms, end_ms));
	double right = plot_position(plot, end_ms);
	double column_ms = (double)(plot->to_ms - plot->from_ms) / PLOT_COLUMNS;

	trace->total += amount;
	for (size_t i = (size_t)left; i < PLOT_COLUMNS && (double)i < right;
	     i++) {
		double x = (double)i;
		double ms = (fmin(right, x + 1) - fmax(left, x)) * column_ms;

		trace->columns[i].ms += (float)ms;
		trace->columns[i].amount +=
			(float)(amount * ms / (double)span_ms);
	}
}

static void add_traffic(struct plot *plot, enum panel panel,
			enum counter_role role, const struct sample *sample,
			const struct row *row)
{
	struct number bytes = row_traffic(row, role);
	struct trace *trace;

	if (!bytes.known)
		return;
	trace = get_trace(&plot->panels[panel], row, NULL, true);
	trace->netdev = row_counts_netdev(row);
	spread(plot, trace, sample->time_ms,
	       series_span(row, row_role(row, role)), (double)bytes.value);
}

/* A counter gets its line once it moves. */
static void add_counters(struct plot *plot, const struct sample *sample,
			 const struct row *row)
{
	vec_for_each(series, &row->series) {
		struct trace *trace;

		if (!series->delta.known ||
		    !(plot->view->counters.len ?
			      view_has_counter(plot->view, series->name) :
			      series_is_error(series)))
			continue;
		plot->has_counters = true;
		trace = get_trace(&plot->panels[PANEL_COUNTERS], row,
				  series->name, series->delta.value);
		if (trace)
			spread(plot, trace, sample->time_ms,
			       series_span(row, series),
			       (double)series->delta.value);
	}
}

/* A share is spread as the milliseconds that it makes up. */
static void add_congestion(struct plot *plot, const struct sample *sample,
			   const struct row *row)
{
	double marked = row_congestion(row).marked;

	vec_for_each(series, &row->series) {
		enum counter_grade grade = series->info->grade;
		uint64_t span_ms = series_span(row, series);
		double amount = (double)series->delta.value;
		struct trace *trace;

		if (grade < GRADE_PAUSE_US || !series->delta.known ||
		    (grade == GRADE_ECN && isnan(marked)))
			continue;
		if (grade <= GRADE_ECN)
			amount = grade == GRADE_ECN ? marked * (double)span_ms :
						      amount / 1000;
		trace = get_trace(
			&plot->panels[grade <= GRADE_ECN ? PANEL_SHARES :
							   PANEL_WAITS],
			row, series->name, series->delta.value);
		if (trace)
			spread(plot, trace, sample->time_ms, span_ms, amount);
	}
}

/* Returns whether the sample's own interval is a gap. */
static bool add_events(struct plot *plot, const struct sample *sample)
{
	bool stalled = false;

	vec_for_each(event, &sample->events) {
		const struct events one = { event, 1, 1 };
		uint64_t end = event->time_ms + event->lasted_ms;

		if (!view_has_event(plot->view, event))
			continue;
		if (plot->event_count++ < PLOT_EVENTS)
			events_copy(&plot->events, &one);
		if (!event->lasted_ms) {
			plot->marks[column_of(plot, event->time_ms)] = true;
			continue;
		}
		for (size_t i = column_of(plot, event->time_ms);
		     i <= column_of(plot, end - 1); i++)
			plot->gaps[i] = true;
		stalled |= end == sample->time_ms;
	}
	return stalled;
}

void plot_add(struct plot *plot, const struct sample *sample)
{
	if (add_events(plot, sample))
		return;
	vec_for_each(row, &sample->rows) {
		if (!row->span_ms || !view_has_row(plot->view, row))
			continue;
		add_traffic(plot, PANEL_RX, ROLE_RX_BYTES, sample, row);
		add_traffic(plot, PANEL_TX, ROLE_TX_BYTES, sample, row);
		add_counters(plot, sample, row);
		add_congestion(plot, sample, row);
	}
}

void plot_free(struct plot *plot)
{
	for (int i = 0; i < PANELS; i++) {
		vec_for_each(trace, &plot->panels[i]) {
			free((*trace)->device);
			free((*trace)->counter);
			free(*trace);
		}
		vec_free(&plot->panels[i]);
	}
	events_free(&plot->events);
	free(plot->host);
}
