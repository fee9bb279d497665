// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gathers a history into the columns of a picture. */
#include <limits.h>
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "health/evaluate.h"
#include "plot/plot.h"

/* Of several hosts: so many strips, suspects, and ports of one suspect. */
enum {
	CHOSEN_STRIPS = 16,
	CHOSEN_SUSPECTS = 8,
	PLACES = 8,
};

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

static struct strip *find_strip(const struct plot *plot, const char *host,
				const char *device, struct number port)
{
	vec_for_each(it, &plot->strips)
		if (number_same((*it)->port, port) &&
		    !strcmp((*it)->device, device) &&
		    (!(*it)->host || text_equal((*it)->host, host)))
			return *it;
	return NULL;
}

static struct strip *add_strip(struct plot *plot, const char *host,
			       const char *device, struct number port)
{
	struct strip *strip = xcalloc(1, sizeof(*strip));
	char *place = view_place(device, port);

	strip->host = xstrdup(host);
	strip->device = xstrdup(device);
	strip->port = port;
	strip->place = xasprintf("%s%s%s", host ?: "", host ? " " : "", place);
	free(place);
	*vec_push(&plot->strips) = strip;
	return strip;
}

/* Adds at most so many of the ports at that place. */
static void choose_place(struct plot *plot, const struct place *place,
			 const char *caption, size_t most)
{
	const char *host = place->summary->host;

	vec_for_each(port, &place->summary->ports) {
		if (!place_covers(place->device, place->port, port->device,
				  port->port) ||
		    find_strip(plot, host, port->device, port->port))
			continue;
		if (!most-- || plot->strips.len == CHOSEN_STRIPS)
			return;
		add_strip(plot, host, port->device, port->port)->caption =
			xstrdup(caption);
	}
}

/* Of the ports that carried something, the slowest, and of those the busiest. */
static bool is_more_telling(const struct port_summary *port,
			    const struct port_summary *other)
{
	if (port->rate_mbps && other->rate_mbps &&
	    port->rate_mbps != other->rate_mbps &&
	    port->traffic.level > other->traffic.level / 10 &&
	    other->traffic.level > port->traffic.level / 10)
		return port->rate_mbps < other->rate_mbps;
	return port->traffic.level > other->traffic.level;
}

void plot_choose_suspects(struct plot *plot,
			  const struct explanation *explanation)
{
	size_t count = explanation->suspects.len, others = count ? 1 : PLACES;

	for (size_t i = 0; i < MIN(count, CHOSEN_SUSPECTS); i++) {
		const struct suspect *suspect = &explanation->suspects.at[i];
		char *caption =
			xasprintf("suspect %zu: %s%s", i + 1,
				  cause_name(suspect->cause),
				  suspect_is_weak(suspect) ? " (weak)" : "");

		for (size_t j = 0; j < MIN(suspect->places.len, PLACES); j++)
			choose_place(plot, &suspect->places.at[j], caption,
				     PLACES);
		free(caption);
	}
	vec_for_each(summary, explanation->summaries) {
		const struct port_summary *chosen = summary->ports.at;

		if (!others || !chosen || plot_has_host(plot, summary->host))
			continue;
		vec_for_each(port, &summary->ports)
			if (count ? port->traffic.level >
					    chosen->traffic.level :
				    is_more_telling(port, chosen))
				chosen = port;
		add_strip(plot, summary->host, chosen->device, chosen->port)
			->caption =
			xstrdup(count ? "no suspect, for comparison" : NULL);
		others--;
	}
	plot->choice = xasprintf(
		count ? "the suspects among %zu hosts" :
			"%zu hosts, with no suspect: some of their ports",
		explanation->summaries->len);
}

bool plot_has_host(const struct plot *plot, const char *host)
{
	vec_for_each(it, &plot->strips)
		if (text_equal((*it)->host, host))
			return true;
	return false;
}

static struct trace *get_trace(struct traces *traces, const char *place,
			       const char *counter, bool create)
{
	size_t low = 0, high = traces->len;
	struct trace *trace;

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order =
			strverscmp(traces->at[middle]->place, place) ?:
				strcmp(traces->at[middle]->counter, counter);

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
	trace->place = xstrdup(place);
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

static void add_traffic(const struct plot *plot, struct trace *trace,
			enum counter_role role, const struct sample *sample,
			const struct port_sample *ps)
{
	struct number bytes = port_sample_traffic(ps, role);

	if (bytes.known)
		spread(plot, trace, sample->time_ms,
		       series_span(ps, port_sample_role(ps, role)),
		       (double)bytes.value);
}

static void add_to_strip(const struct plot *plot, struct strip *strip,
			 const struct sample *sample,
			 const struct port_sample *ps)
{
	unsigned char marks = MARK_KNOWN;
	uint32_t mbps = 0;

	add_traffic(plot, &strip->rx, ROLE_RX_BYTES, sample, ps);
	add_traffic(plot, &strip->tx, ROLE_TX_BYTES, sample, ps);
	strip->netdev = port_sample_counts_netdev(ps);
	if (ps->port.known && !ps->link.state.known)
		return;
	if (ps->port.known && ps->link.state.value != IBV_PORT_ACTIVE)
		marks |= MARK_DOWN;
	if (!(marks & MARK_DOWN))
		mbps = MIN(ps->link.rate_mbps.value, UINT32_MAX);
	for_each_risen(series, ps) {
		if (!series->delta.value || !series_is_error(series))
			continue;
		marks |= MARK_ERRORS;
		spread(plot, &strip->errors, sample->time_ms,
		       series_span(ps, series), (double)series->delta.value);
	}
	for (size_t i = column_of(plot, sample_start(sample));
	     i <= column_of(plot, minus_capped(sample->time_ms, 1)); i++) {
		strip->marks[i] |= marks;
		if (mbps)
			strip->rates_mbps[i] =
				MIN(strip->rates_mbps[i] ?: mbps, mbps);
	}
}

/* A port in one sample, as the panels name it. */
struct plotted_port {
	const struct port_sample *ps;
	const struct strip *strip; /* or NULL */
	const char *place;
	uint64_t time_ms;
};

/* A counter gets its line once it moves. The calm part of that column counts for its mean. */
static void add_to_line(struct plot *plot, enum panel panel,
			const struct plotted_port *port,
			const struct series *series, double amount)
{
	struct trace *trace = get_trace(&plot->panels[panel], port->place,
					series->name, series->delta.value);
	uint64_t span_ms = series_span(port->ps, series);
	size_t first;

	if (!trace)
		return;
	spread(plot, trace, port->time_ms, span_ms, amount);
	if (!port->strip || !amount || trace->total != amount)
		return;
	first = column_of(plot, minus_capped(port->time_ms, span_ms));
	trace->columns[first].ms = fmaxf(trace->columns[first].ms,
					 port->strip->rx.columns[first].ms);
}

static void add_counters(struct plot *plot, const struct plotted_port *port)
{
	vec_for_each(series, &port->ps->series) {
		if (!series->delta.known ||
		    !(plot->view->counters.len ?
			      view_has_counter(plot->view, series->name) :
			      series_is_error(series)))
			continue;
		plot->has_counters = true;
		add_to_line(plot, PANEL_COUNTERS, port, series,
			    (double)series->delta.value);
	}
}

/* A share is spread as the milliseconds that it makes up. */
static void add_congestion(struct plot *plot, const struct plotted_port *port)
{
	const struct port_sample *ps = port->ps;
	double marked = port_sample_congestion(ps).marked;

	vec_for_each(series, &ps->series) {
		enum counter_grade grade = series->info->grade;
		bool is_share = grade == GRADE_PAUSE_US || grade == GRADE_ECN;
		uint64_t span_ms = series_span(ps, series);
		double amount = (double)series->delta.value;

		if (grade_class(grade) != CLASS_CONGESTION ||
		    !series->delta.known ||
		    (grade == GRADE_ECN && isnan(marked)))
			continue;
		if (is_share)
			amount = grade == GRADE_ECN ? marked * (double)span_ms :
						      amount / 1000;
		add_to_line(plot, is_share ? PANEL_SHARES : PANEL_WAITS, port,
			    series, amount);
	}
}

/* Returns whether the event concerns a strip. */
static bool mark_strips(struct plot *plot, const char *host,
			const struct event *event)
{
	bool any = false;

	vec_for_each(it, &plot->strips) {
		struct strip *strip = *it;

		if ((strip->host && !text_equal(strip->host, host)) ||
		    !place_covers(event->device, event->port, strip->device,
				  strip->port))
			continue;
		if (event->device && !event->is_stray)
			strip->marks[column_of(plot, event->time_ms)] |=
				MARK_EVENT;
		any = true;
	}
	return any;
}

/* Who came and went is no trouble, and would crowd the picture. */
static bool is_drawn(const struct plot *plot, const struct event *event)
{
	static const char *const left_out[] = { EVENT_DEVICE_OPENED,
						EVENT_DEVICE_CLOSED,
						EVENT_HOLDERS_LEFT_OUT,
						EVENT_EFA_VERSION };

	for (size_t i = 0; i < ARRAY_SIZE(left_out); i++)
		if (!strcmp(event->code, left_out[i]))
			return false;
	return view_has_event(plot->view, event);
}

static int gravity_of(const struct event *event)
{
	static const char *const rising[] = {
		EVENT_VERDICT_CHANGE,
		EVENT_GAP,
		EVENT_COUNTER_SATURATED,
		EVENT_COUNTER_ERRORS,
		EVENT_KERNEL_LOG,
		EVENT_PCIE_CHANGE,
		EVENT_RATE_CHANGE,
		EVENT_BOND_CHANGE,
		EVENT_REBOOT,
		EVENT_DEVICE_TIMEOUT,
		EVENT_DEVICE_REMOVED,
		EVENT_STATE_CHANGE,
		EVENT_LINK_FLAP,
	};

	for (size_t i = 0; i < ARRAY_SIZE(rising); i++)
		if (!strcmp(event->code, rising[i]))
			return (int)i + 1;
	return 0;
}

/* One that repeats an earlier one goes first, so that a flapping port hides no other. */
static void drop_least_grave(struct events *events)
{
	struct event *least = NULL;
	int lowest = INT_MAX;

	vec_for_each(event, events) {
		int gravity = gravity_of(event);
		bool repeats = false;

		for (const struct event *old = events->at; old < event; old++)
			repeats |= !strcmp(old->code, event->code) &&
				   !strcmp(old->device, event->device) &&
				   number_same(old->port, event->port);
		if (gravity && !repeats)
			gravity += PLOT_EVENTS;
		if (gravity <= lowest) {
			lowest = gravity;
			least = event;
		}
	}
	vec_remove_if(event, events, event == least, event_free(event));
}

static void list_event(struct plot *plot, const char *host,
		       const struct event *event)
{
	struct event named = *event;

	named.device = xasprintf("%s%s%s", plot->choice ? host ?: "" : "",
				 plot->choice && event->device ? " " : "",
				 event->device ?: "");
	events_copy(&plot->events, &(struct events){ &named, 1, 1 });
	free(named.device);
	if (plot->events.len > PLOT_EVENTS)
		drop_least_grave(&plot->events);
}

static void add_events(struct plot *plot, const struct sample *sample)
{
	vec_for_each(event, &sample->events) {
		if (!is_drawn(plot, event) ||
		    (!mark_strips(plot, sample->host, event) && plot->choice))
			continue;
		plot->event_count++;
		/* The band under its strip shows it. */
		if (event->is_stray)
			continue;
		list_event(plot, sample->host, event);
		if (!event->lasted_ms)
			plot->marks[column_of(plot, event->time_ms)] = true;
		for (size_t i = column_of(plot, event->time_ms);
		     event->lasted_ms && !plot->choice &&
		     i <= column_of(plot,
				    event->time_ms + event->lasted_ms - 1);
		     i++)
			plot->gaps[i] = true;
	}
}

static bool is_stall(const struct sample *sample)
{
	vec_for_each(event, &sample->events)
		if (event->lasted_ms &&
		    event->time_ms + event->lasted_ms == sample->time_ms)
			return true;
	return false;
}

static bool has_device(const struct plot *plot, const char *host,
		       const char *device)
{
	vec_for_each(it, &plot->strips)
		if (text_equal((*it)->host, host) &&
		    !strcmp((*it)->device, device))
			return true;
	return false;
}

static void add_port_sample(struct plot *plot, const struct sample *sample,
			    const struct port_sample *ps)
{
	struct strip *strip =
		find_strip(plot, sample->host, ps->device, ps->port);
	struct plotted_port port;
	char *own, *place;

	if (!strip && !plot->choice && port_sample_has_traffic(ps))
		strip = add_strip(plot, NULL, ps->device, ps->port);
	if (strip)
		add_to_strip(plot, strip, sample, ps);
	else if (plot->choice && (ps->port.known ||
				  !has_device(plot, sample->host, ps->device)))
		return;
	own = view_place(ps->device, ps->port);
	place = plot->choice ? xasprintf("%s %s", sample->host, own) : NULL;
	port = (struct plotted_port){ ps, strip, place ?: own,
				      sample->time_ms };
	add_counters(plot, &port);
	add_congestion(plot, &port);
	free(place);
	free(own);
}

void plot_add(struct plot *plot, const struct sample *sample)
{
	if (!is_stall(sample))
		vec_for_each(ps, &sample->ports)
			if (ps->span_ms && view_has_port(plot->view, ps))
				add_port_sample(plot, sample, ps);
	add_events(plot, sample);
}

void plot_free(struct plot *plot)
{
	vec_for_each(it, &plot->strips) {
		free((*it)->host);
		free((*it)->device);
		free((*it)->place);
		free((*it)->caption);
		free(*it);
	}
	vec_free(&plot->strips);
	for (int i = 0; i < PANELS; i++) {
		vec_for_each(trace, &plot->panels[i]) {
			free((*trace)->place);
			free((*trace)->counter);
			free(*trace);
		}
		vec_free(&plot->panels[i]);
	}
	events_free(&plot->events);
	free(plot->choice);
	free(plot->host);
}
