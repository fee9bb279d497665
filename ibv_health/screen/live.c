// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* watch's screen: a line for each port, with its recent past. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "health/evaluate.h"
#include "render/report.h"
#include "screen/line_writer.h"
#include "screen/live.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define YELLOW "\033[33m"

enum {
	TREND_MAX = 30,
	TREND_MIN = 6,
	RECENT_EVENTS = 4,
	/* The verdict, the title, the heading, and the line for notes. */
	FIXED_LINES = 4,
	ERRORS_MIN = 16,
	GBPS_WIDTH = 8,
	PACKETS_WIDTH = 8,
	RATE_WIDTH = 4,
	PAUSE_HOLD_MS = 20 * 1000,
};

struct live_port {
	uint64_t serial;
	double trend[TREND_MAX]; /* oldest first; NAN if unknown */
	bool counts_bytes; /* or else the trend is of packets */
	struct congestion congestion;
	uint64_t paused_ms; /* when that share was read, which is only every ten seconds */
	bool folded; /* a VF that is idle, and has been since watching began */
	VEC(uint64_t) risen; /* for each series, since watching began */
};

struct column_layout {
	int place, state, trend;
	bool rate, packets, congestion;
	double peaks[2]; /* of all trends; by counts_bytes */
};

/* A line of the table. */
struct live_row {
	size_t index; /* of the port sample */
	size_t place; /* in the order of names */
	const struct finding *worst; /* or NULL */
	bool is_inactive, has_errors;
};

static double activity(const struct port_sample *ps)
{
	double gbps = port_sample_gbps(ps, ROLE_RX_BYTES) +
		      port_sample_gbps(ps, ROLE_TX_BYTES);

	if (port_sample_role(ps, ROLE_RX_BYTES))
		return gbps;
	return series_per_second(ps, port_sample_role(ps, ROLE_RX_PACKETS)) +
	       series_per_second(ps, port_sample_role(ps, ROLE_TX_PACKETS));
}

static struct live_port take_port(struct live *live, size_t hint,
				  uint64_t serial)
{
	struct live_port *old =
		vec_find(it, &live->ports, hint, it->serial == serial);
	struct live_port port = { .serial = serial };

	if (old) {
		port = *old;
		memset(old, 0, sizeof(*old));
		return port;
	}
	for (size_t i = 0; i < TREND_MAX; i++)
		port.trend[i] = NAN;
	return port;
}

static void free_ports(struct live *live)
{
	vec_for_each(port, &live->ports)
		vec_free(&port->risen);
	vec_free(&live->ports);
}

static void keep_recent(struct live *live, const struct events *events)
{
	struct events all = live->recent, last = {};

	events_copy(&all, events);
	last.len = MIN(all.len, RECENT_EVENTS);
	last.at = last.len ? all.at + all.len - last.len : NULL;
	live->recent = (struct events){};
	events_copy(&live->recent, &last);
	events_free(&all);
}

static void note_congestion(struct live_port *port,
			    const struct port_sample *ps, uint64_t now_ms)
{
	double before = port->congestion.paused;

	port->congestion = port_sample_congestion(ps);
	if (!isnan(port->congestion.paused))
		port->paused_ms = now_ms;
	else if (port->paused_ms && now_ms - port->paused_ms < PAUSE_HOLD_MS)
		port->congestion.paused = before;
}

static bool is_shown(const struct live *live, const struct series *series)
{
	if (live->view->counters.len)
		return view_has_counter(live->view, series->name);
	return series_is_error(series);
}

/* Whether a counter that is shown has risen since watching began. */
static bool has_risen(const struct live *live, const struct port_sample *ps,
		      const struct live_port *port, bool or_traffic)
{
	for (size_t i = 0; i < ps->series.len; i++)
		if (port->risen.at[i] &&
		    (is_shown(live, &ps->series.at[i]) ||
		     (or_traffic && ps->series.at[i].info->role)))
			return true;
	return false;
}

void live_add(struct live *live, const struct sample *sample)
{
	__typeof__(live->ports) ports = {};

	vec_for_each(ps, &sample->ports) {
		struct live_port *port = vec_push(&ports);

		*port = take_port(live, ports.len - 1, ps->serial);
		memmove(port->trend, port->trend + 1,
			sizeof(port->trend) - sizeof(*port->trend));
		port->trend[TREND_MAX - 1] = activity(ps);
		port->counts_bytes = port_sample_role(ps, ROLE_RX_BYTES);
		note_congestion(port, ps, sample->boot_ms);
		while (port->risen.len < ps->series.len)
			(void)vec_push(&port->risen);
		for (size_t i = 0; i < ps->series.len; i++)
			port->risen.at[i] =
				add_capped(port->risen.at[i],
					   ps->series.at[i].delta.value);
		port->folded = view_is_idle_vf(live->view, sample, ps) &&
			       !has_risen(live, ps, port, true);
	}
	free_ports(live);
	live->ports = ports;
	/* Those of the first reading come again with the first interval. */
	if (sample->elapsed_ms)
		keep_recent(live, &sample->events);
}

/* On a narrow screen the packets go first, then the trend, congestion and the rate. */
static struct column_layout lay_out(const struct live *live,
				    const struct sample *sample,
				    unsigned int columns)
{
	struct column_layout layout = {
		.place = view_place_width(live->view, &sample->ports, 4),
		.state = sizeof("Active") - 1,
	};
	char name[LINK_NAME_SIZE];
	int room;

	vec_for_each(ps, &sample->ports)
		layout.state = MAX(layout.state,
				   (int)strlen(link_name(name, &ps->link)));
	room = (int)columns - layout.place - 1 - layout.state -
	       2 * (GBPS_WIDTH + 1) - 1 - ERRORS_MIN;
	layout.rate = room > RATE_WIDTH;
	room -= RATE_WIDTH + 1;
	layout.congestion = room > VIEW_CONGESTION_WIDTH;
	room -= VIEW_CONGESTION_WIDTH + 1;
	layout.packets = room > TREND_MIN + 2 * (PACKETS_WIDTH + 1);
	room -= layout.packets ? 2 * (PACKETS_WIDTH + 1) : 0;
	if (room > TREND_MIN)
		layout.trend =
			MIN(TREND_MIN + (room - TREND_MIN) / 3, TREND_MAX);
	vec_for_each(port, &live->ports) {
		double *peak = &layout.peaks[port->counts_bytes];

		for (int i = TREND_MAX - layout.trend; i < TREND_MAX; i++)
			*peak = fmax(*peak, port->trend[i]);
	}
	return layout;
}

static void put_figures(struct line_writer *writer,
			const struct column_layout *layout, const char *style,
			const char *const figures[6])
{
	if (layout->rate)
		line_writer_put(writer, style, " %*s", RATE_WIDTH, figures[0]);
	line_writer_put(writer, style, " %*s %*s", GBPS_WIDTH, figures[1],
			GBPS_WIDTH, figures[2]);
	if (layout->packets)
		line_writer_put(writer, style, " %*s %*s", PACKETS_WIDTH,
				figures[3], PACKETS_WIDTH, figures[4]);
	if (layout->congestion)
		line_writer_put(writer, style, " %*s", VIEW_CONGESTION_WIDTH,
				figures[5]);
}

static void put_heading(struct line_writer *writer, const struct live *live,
			const struct column_layout *layout)
{
	static const char *const names[] = { "RATE",	 "RX Gb/s",
					     "TX Gb/s",	 "RX pkt/s",
					     "TX pkt/s", "CONGESTION" };

	line_writer_put(writer, BOLD, "%-*s %-*s", layout->place, "PORT",
			layout->state, "STATE");
	put_figures(writer, layout, BOLD, names);
	if (layout->trend)
		line_writer_put(writer, BOLD, " %-*s", layout->trend, "TREND");
	line_writer_put(writer, BOLD,
			live->view->counters.len ? " COUNTERS" : " ERRORS");
	line_writer_end_line(writer);
}

static void put_trend(struct line_writer *writer, const struct live *live,
		      const struct live_port *port, int width, double peak)
{
	static const char *const bars[][8] = {
		{ "_", ".", ":", "-", "=", "+", "*", "#" },
		{ "\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586",
		  "\u2587", "\u2588" },
	};
	const double *values = port->trend + TREND_MAX - width;
	char text[TREND_MAX * sizeof("\u2588")] = "", *end = text;

	for (int i = 0; i < width; i++) {
		int level = values[i] > 0 ? (int)ceil(values[i] / peak * 7) : 0;

		end = stpcpy(end, isnan(values[i]) ?
					  " " :
					  bars[live->unicode][level]);
	}
	line_writer_put(writer, NULL, " %s", text);
}

/* Those that are rising now come first, so that a cut line keeps them. */
static void put_counters(struct line_writer *writer, const struct live *live,
			 const struct port_sample *ps,
			 const struct live_port *port)
{
	for (int rising = 1; rising >= 0; rising--) {
		for (size_t i = 0; i < ps->series.len; i++) {
			const struct series *series = &ps->series.at[i];
			const char *style = rising ? RED : YELLOW;
			char member[MEMBER_SIZE];

			if (rising && series->info->unit == UNIT_GAUGE &&
			    number_is(series->reading, 0) &&
			    counter_member(series->name, member))
				line_writer_put(writer, RED, " %s=down",
						member);
			if (!is_shown(live, series) ||
			    !!series->delta.value != rising)
				continue;
			if (!series_is_error(series))
				style = NULL;
			if (series->saturated)
				line_writer_put(writer, style, " %s=saturated",
						series->name);
			else if (port->risen.at[i])
				line_writer_put(writer, style, " %s+%" PRIu64,
						series->name,
						port->risen.at[i]);
		}
	}
}

static const char *style_of(enum severity severity)
{
	if (severity <= SEVERITY_NOTICE)
		return NULL;
	return severity == SEVERITY_WARNING ? YELLOW : RED;
}

static void put_port(struct line_writer *writer, const struct live *live,
		     const struct column_layout *layout,
		     const struct sample *sample, const struct live_row *row)
{
	const struct port_sample *ps = &sample->ports.at[row->index];
	const struct live_port *port = &live->ports.at[row->index];
	const char *style = row->worst ? style_of(row->worst->severity) : NULL;
	const char *const figures[] = { view_rate(ps),
					view_traffic(ps, ROLE_RX_BYTES),
					view_traffic(ps, ROLE_TX_BYTES),
					view_traffic(ps, ROLE_RX_PACKETS),
					view_traffic(ps, ROLE_TX_PACKETS),
					view_congestion(port->congestion) };
	char *place = view_place(ps->device, ps->port), state[LINK_NAME_SIZE];

	line_writer_put(writer, style, "%-*s ", layout->place, place);
	line_writer_put(writer, row->is_inactive ? RED : NULL, "%-*s",
			layout->state,
			ps->port.known ? link_name(state, &ps->link) : "-");
	put_figures(writer, layout, NULL, figures);
	if (layout->trend)
		put_trend(writer, live, port, layout->trend,
			  layout->peaks[port->counts_bytes]);
	/* A counter speaks for itself. */
	if (row->worst && !row->worst->counter)
		line_writer_put(writer, style, " %s",
				finding_code_name(row->worst->code));
	put_counters(writer, live, ps, port);
	line_writer_end_line(writer);
	free(place);
}

static void put_verdict(struct line_writer *writer, const struct live *live)
{
	char *summary = report_summary(&live->report, live->all_well);
	struct strbuf word;

	report_print_severity(strbuf_open(&word), live->report.status, false);
	line_writer_put(writer, style_of(live->report.status) ?: BOLD, "%s: %s",
			strbuf_close(&word), summary);
	line_writer_end_line(writer);
	free(word.text);
	free(summary);
}

static void put_title(struct line_writer *writer, const struct live *live,
		      const struct sample *sample)
{
	line_writer_put(writer, BOLD, "%s", live->host ?: "ibv_health");
	line_writer_put(writer, NULL, "  %s  every %s%s",
			view_local(sample->time_ms, VIEW_DATE_TIME, false),
			format_duration(live->interval_ms),
			writer->lines ? "  q quits" : "");
	line_writer_end_line(writer);
}

static void put_notes(struct line_writer *writer, const struct live *live,
		      const struct sample *sample, size_t count, size_t folded)
{
	const char *gap = "";

	if (!count && !folded)
		line_writer_put(writer, NULL, "No RDMA port is in sight.");
	if (count > live->page) {
		line_writer_put(writer, NULL,
				"Ports %zu-%zu of %zu; arrow keys scroll.",
				live->first + 1, live->first + live->page,
				count);
		gap = "  ";
	}
	if (folded) {
		line_writer_put(writer, NULL, "%s%zu idle VF%s not shown.", gap,
				folded, plural(folded));
		gap = "  ";
	}
	vec_for_each(ps, &sample->ports) {
		if (port_sample_counts_netdev(ps)) {
			line_writer_put(
				writer, NULL,
				"%s~ counted by the netdev, RDMA or not", gap);
			break;
		}
	}
	if (writer->lines || writer->pieces.len)
		line_writer_end_line(writer);
}

static void put_events(struct line_writer *writer, const struct live *live,
		       size_t count)
{
	for (size_t i = live->recent.len - count; i < live->recent.len; i++) {
		const struct event *event = &live->recent.at[i];
		char *place = view_place(event->device, event->port);

		line_writer_put(writer, NULL, "%s %s%s",
				view_local(event->time_ms, VIEW_TIME, false),
				place, *place ? " " : "");
		line_writer_put(writer, YELLOW, "%s", event->code);
		line_writer_put(writer, NULL, ": %s", event->message);
		line_writer_end_line(writer);
		free(place);
	}
}

/* The report has the worst first. */
static const struct finding *worst_finding(const struct report *report,
					   const struct port_sample *ps)
{
	vec_for_each(finding, &report->findings)
		if (finding->severity > SEVERITY_NOTICE &&
		    text_equal(finding->device, ps->device) &&
		    (!finding->port.known ||
		     number_same(finding->port, ps->port)))
			return finding;
	return NULL;
}

static int compare_rows(const void *a, const void *b)
{
	const struct live_row *x = a, *y = b;

	return ORDER(y->worst ? y->worst->severity : SEVERITY_OK, x->worst ? x->worst->severity : SEVERITY_OK) ?:
		       ORDER(y->is_inactive, x->is_inactive) ?:
		       ORDER(y->has_errors, x->has_errors)   ?:
		       ORDER(x->place, y->place);
}

void live_draw(struct live *live, const struct sample *sample, FILE *out,
	       unsigned int columns, unsigned int lines)
{
	struct line_writer writer = { .out = out,
				      .colour = live->colour,
				      .unicode = live->unicode,
				      .columns = columns,
				      .lines = lines };
	const struct column_layout layout = lay_out(live, sample, columns);
	size_t events =
		lines ? MIN(live->recent.len, lines / 6) : live->recent.len;
	struct port_sample_list ports = view_ports(live->view, &sample->ports);
	VEC(struct live_row) shown = {};
	size_t folded = 0;

	vec_for_each(ps, &ports) {
		size_t i = *ps - sample->ports.at;
		const struct live_row row = {
			.index = i,
			.place = ps - ports.at,
			.worst = worst_finding(&live->report, *ps),
			.is_inactive =
				(*ps)->port.known &&
				!number_is((*ps)->link.state, IBV_PORT_ACTIVE),
			.has_errors =
				!live->view->counters.len &&
				has_risen(live, *ps, &live->ports.at[i], false),
		};

		if (live->ports.at[i].folded && !row.worst)
			folded++;
		else if (port_sample_has_traffic(*ps) ||
			 has_risen(live, *ps, &live->ports.at[i], false))
			*vec_push(&shown) = row;
	}
	vec_sort(&shown, compare_rows);
	vec_free(&ports);
	live->page = shown.len;
	if (lines)
		live->page = MIN(shown.len, MAX(lines, FIXED_LINES + 1) -
						    FIXED_LINES - events);
	live->first = MIN(live->first, shown.len - live->page);

	if (lines)
		fputs("\033[H", out);
	put_verdict(&writer, live);
	put_title(&writer, live, sample);
	put_heading(&writer, live, &layout);
	for (size_t i = live->first;
	     i < shown.len && i < live->first + live->page; i++)
		put_port(&writer, live, &layout, sample, &shown.at[i]);
	put_notes(&writer, live, sample, shown.len, folded);
	put_events(&writer, live, events);
	if (writer.line < lines)
		fputs("\033[J", out);
	vec_free(&shown);
}

void live_free(struct live *live)
{
	free_ports(live);
	events_free(&live->recent);
	report_free(&live->report);
	free(live->all_well);
}
