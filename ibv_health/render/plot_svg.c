// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Draws a gathered history as SVG: panels on one time axis, and events. */
#include <math.h>
#include <sys/param.h>
#include <time.h>

#include "base/parse.h"
#include "base/text.h"
#include "render/plot.h"

/* A share is gathered as milliseconds. */
#define PERCENT_OF_A_SECOND (100 / 1000.0)

enum {
	LEFT = 70,
	RIGHT = LEFT + PLOT_COLUMNS,
	LEGEND_WIDTH = 330,
	TOP = 104,
	PANEL_HEIGHT = 150,
	PANEL_PITCH = PANEL_HEIGHT + 58,
	LINE_HEIGHT = 17,
	MAX_TICKS = 9,
};

#define EVENT_COLOUR "#b3261e"
#define OTHER_COLOUR "#b8b8b8"
#define GAP_COLOUR "#e4e4e4"

static const char *const colours[] = { "#0072b2", "#e69f00", "#009e73",
				       "#cc79a7", "#56b4e9", "#d55e00",
				       "#6a3d9a", "#333333" };

static void PRINTF(5, 6) put_text(FILE *out, double x, double y,
				  const char *attributes, const char *fmt, ...)
{
	char *text, *safe;
	va_list ap;

	va_start(ap, fmt);
	text = xvasprintf(fmt, ap);
	va_end(ap);
	safe = text_printable(text);
	fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
	for (const char *c = safe; *c; c++) {
		/* XML has no way to write U+FFFE and U+FFFF. */
		if (!strncmp(c, "\xef\xbf\xbe", 3) ||
		    !strncmp(c, "\xef\xbf\xbf", 3))
			c += 2;
		else if (strchr("<>&", *c))
			fprintf(out, "&#%d;", *c);
		else
			fputc(*c, out);
	}
	fputs("</text>\n", out);
	free(safe);
	free(text);
}

static void put_line(FILE *out, double x1, double y1, double x2, double y2,
		     const char *colour, const char *attributes)
{
	fprintf(out,
		"<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" stroke=\"%s\" %s/>\n",
		x1, y1, x2, y2, colour, attributes);
}

/* A second; NAN where nothing is known. */
static double rate_at(const struct trace *trace, size_t column)
{
	double ms = trace->columns[column].ms;

	return ms > 0 ? trace->columns[column].amount * 1000.0 / ms : NAN;
}

static double peak_of(const struct traces *traces)
{
	double peak = 0;

	vec_for_each(trace, traces)
		for (size_t i = 0; i < PLOT_COLUMNS; i++)
			peak = fmax(peak, rate_at(*trace, i));
	return peak;
}

struct scale {
	double unit; /* what a rate is multiplied by to be shown */
	const char *name;
	double step;
	int steps;
};

static void divide(struct scale *scale, double peak)
{
	double top = peak > 0 ? peak * scale->unit * 1.02 : 1;
	double decade = pow(10, floor(log10(top / 5))), lead = top / 5 / decade;

	scale->step = decade * (lead > 5 ? 10 :
				lead > 2 ? 5 :
				lead > 1 ? 2 :
					   1);
	scale->steps = (int)ceil(top / scale->step);
}

/* Both directions share one, so that they can be compared. */
static struct scale traffic_scale(const struct plot *plot)
{
	double peak = fmax(peak_of(&plot->panels[PANEL_RX]),
			   peak_of(&plot->panels[PANEL_TX]));
	struct scale scale = { .unit = 8 / 1e9, .name = "Gb/s" };

	if (peak > 0 && peak * 8 < 1e6)
		scale = (struct scale){ .unit = 8 / 1e3, .name = "kb/s" };
	else if (peak > 0 && peak * 8 < 1e9)
		scale = (struct scale){ .unit = 8 / 1e6, .name = "Mb/s" };
	divide(&scale, peak);
	return scale;
}

static uint64_t tick_seconds(const struct plot *plot)
{
	static const unsigned int steps[] = {
		1,   2,	  5,	10,   15,   30,	   60,	  120,	 300,
		600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400,
	};
	uint64_t least = (plot->to_ms - plot->from_ms) / 1000 / MAX_TICKS + 1;

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		if (steps[i] >= least)
			return steps[i];
	return roundup(least, 86400);
}

static void put_time_axis(FILE *out, const struct plot *plot, double top)
{
	int64_t step = (int64_t)tick_seconds(plot);
	time_t first = (time_t)((plot->from_ms + 999) / 1000);
	const char *format = step < 60 ? VIEW_TIME : "%H:%M";
	struct tm tm = {};

	if (step >= 10800)
		format = step < 86400 ? "%m-%d %H:%M" : "%Y-%m-%d";
	localtime_r(&first, &tm);
	for (int64_t tick = roundup(first + tm.tm_gmtoff, step) - tm.tm_gmtoff;
	     tick <= (int64_t)(plot->to_ms / 1000); tick += step) {
		double x = LEFT + plot_position(plot, tick * 1000);

		put_line(out, x, top, x, top + PANEL_HEIGHT + 4, "#ddd", "");
		put_text(out, x, top + PANEL_HEIGHT + 17,
			 "text-anchor=\"middle\" fill=\"#555\"", "%s",
			 view_local(tick * 1000, format, false));
	}
}

static void put_gaps(FILE *out, const struct plot *plot, double top)
{
	for (size_t start = 0, end; start < PLOT_COLUMNS; start = end + 1) {
		for (end = start; end < PLOT_COLUMNS && plot->gaps[end]; end++)
			;
		if (end == start)
			continue;
		fprintf(out,
			"<rect class=\"gap\" x=\"%zu\" y=\"%.0f\" width=\"%zu\" height=\"%d\" fill=\"" GAP_COLOUR
			"\"/>\n",
			LEFT + start, top, end - start, PANEL_HEIGHT);
		if (end - start > 80)
			put_text(out, LEFT + (double)(start + end) / 2,
				 top + PANEL_HEIGHT / 2.0,
				 "text-anchor=\"middle\" fill=\"#666\"",
				 "no samples");
	}
}

static void put_trace(FILE *out, const struct trace *trace, double bottom,
		      double pixels, const char *colour)
{
	double last = NAN;

	fprintf(out, "<path class=\"trace\" stroke=\"%s\" d=\"", colour);
	for (size_t i = 0; i <= PLOT_COLUMNS; i++) {
		double y = i < PLOT_COLUMNS ?
				   round((bottom - rate_at(trace, i) * pixels) *
					 10) /
					   10 :
				   NAN;

		if (!isnan(last) && y != last)
			fprintf(out, "H%zu", LEFT + i);
		if (isnan(last) && !isnan(y))
			fprintf(out, "M%zu %.1f", LEFT + i, y);
		else if (!isnan(y) && y != last)
			fprintf(out, "V%.1f", y);
		last = y;
	}
	fputs("\" fill=\"none\" stroke-width=\"1.3\"/>\n", out);
}

/* With more traces than colours, the largest get them. */
static bool is_named(const struct traces *traces, size_t index)
{
	size_t larger = 0;

	for (size_t i = 0; i < traces->len; i++)
		larger += traces->at[i]->total > traces->at[index]->total ||
			  (i < index &&
			   traces->at[i]->total == traces->at[index]->total);
	return larger < ARRAY_SIZE(colours);
}

static void put_key(FILE *out, double top, size_t line, const char *colour,
		    char *label)
{
	double y = top + 8 + (double)line * LINE_HEIGHT;

	put_line(out, RIGHT + 12, y, RIGHT + 30, y, colour,
		 "stroke-width=\"3\"");
	put_text(out, RIGHT + 36, y + 4, "", "%s", label);
	free(label);
}

static char *trace_label(struct trace *trace, enum panel panel)
{
	char *place = view_place(trace->device, trace->port), *label;

	if (panel == PANEL_SHARES)
		label = xasprintf("%s %s: to %.0f%%", place, trace->counter,
				  peak_of(&(struct traces){ &trace, 1, 1 }) *
					  PERCENT_OF_A_SECOND);
	else if (trace->counter)
		label = xasprintf("%s %s: %s", place, trace->counter,
				  view_amount(trace->total));
	else
		label = xasprintf("%s: %sB%s", place, view_amount(trace->total),
				  trace->netdev ? " (all of its netdev)" : "");
	free(place);
	return label;
}

static void put_traces(FILE *out, const struct traces *traces, enum panel panel,
		       double top, const struct scale *scale)
{
	double pixels = scale->unit * PANEL_HEIGHT / scale->step / scale->steps;
	size_t named = 0;

	for (size_t i = 0; i < traces->len; i++)
		if (!is_named(traces, i))
			put_trace(out, traces->at[i], top + PANEL_HEIGHT,
				  pixels, OTHER_COLOUR);
	for (size_t i = 0; i < traces->len; i++) {
		if (!is_named(traces, i))
			continue;
		put_trace(out, traces->at[i], top + PANEL_HEIGHT, pixels,
			  colours[named]);
		put_key(out, top, named, colours[named],
			trace_label(traces->at[i], panel));
		named++;
	}
	if (named < traces->len)
		put_key(out, top, named, OTHER_COLOUR,
			xasprintf("%zu more", traces->len - named));
}

static bool is_drawn(const struct plot *plot, enum panel panel)
{
	return panel <= PANEL_COUNTERS || plot->panels[panel].len;
}

static int top_of(const struct plot *plot, enum panel panel)
{
	int top = TOP;

	for (enum panel above = 0; above < panel; above++)
		top += is_drawn(plot, above) * PANEL_PITCH;
	return top;
}

static int bottom_of(const struct plot *plot)
{
	return top_of(plot, PANELS) - PANEL_PITCH + PANEL_HEIGHT;
}

static void put_panel(FILE *out, const struct plot *plot, enum panel panel,
		      const char *title, const struct scale *scale)
{
	const struct traces *traces = &plot->panels[panel];
	double top = top_of(plot, panel);

	if (!is_drawn(plot, panel))
		return;
	put_text(out, LEFT, top - 8, "font-weight=\"bold\"", "%s, %s", title,
		 scale->name);
	put_time_axis(out, plot, top);
	for (int i = 0; i <= scale->steps; i++) {
		double y = top + PANEL_HEIGHT * (1 - (double)i / scale->steps);

		put_line(out, LEFT - 4, y, RIGHT, y, i ? "#ddd" : "#777", "");
		put_text(out, LEFT - 8, y + 4,
			 "text-anchor=\"end\" fill=\"#555\"", "%s",
			 view_amount(i * scale->step));
	}
	put_gaps(out, plot, top);
	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		if (plot->marks[i])
			put_line(
				out, LEFT + (double)i + 0.5, top,
				LEFT + (double)i + 0.5, top + PANEL_HEIGHT,
				EVENT_COLOUR,
				"class=\"event\" stroke-dasharray=\"3 3\" opacity=\"0.6\"");
	put_traces(out, traces, panel, top, scale);
	if (!traces->len)
		put_text(out, RIGHT + 12, top + 12, "fill=\"#555\"",
			 panel == PANEL_COUNTERS && plot->has_counters ?
				 "none rose" :
				 "not counted");
}

/* Events that lie too close for a number each share the first one's. */
static void put_events(FILE *out, const struct plot *plot)
{
	double y = bottom_of(plot) + 50, badge = -PLOT_COLUMNS;
	int number = 0;

	put_text(out, LEFT, y, "font-weight=\"bold\"",
		 plot->event_count ? "Events" : "No events");
	vec_for_each(event, &plot->events) {
		double x = LEFT + plot_position(plot, event->time_ms);
		char *place = view_place(event->device, event->port);

		y += LINE_HEIGHT;
		if (fabs(x - badge) > 18) {
			badge = x;
			fprintf(out,
				"<circle cx=\"%.1f\" cy=\"%d\" r=\"9\" fill=\"" EVENT_COLOUR
				"\"/>\n",
				x, TOP - 32);
			put_text(out, x, TOP - 28,
				 "text-anchor=\"middle\" fill=\"#fff\"", "%d",
				 ++number);
			put_text(
				out, LEFT - 8, y,
				"text-anchor=\"end\" font-weight=\"bold\" fill=\"" EVENT_COLOUR
				"\"",
				"%d", number);
		}
		put_text(out, LEFT, y, "fill=\"#555\"", "%s",
			 view_local(event->time_ms, VIEW_DATE_TIME, false));
		put_text(out, LEFT + 140, y, "", "%s%s%s: %s", place,
			 *place ? " " : "", event->code, event->message);
		free(place);
	}
	if (plot->event_count > plot->events.len)
		put_text(out, LEFT, y + LINE_HEIGHT, "fill=\"#555\"",
			 "and %zu more; ibv_health history --events lists all",
			 plot->event_count - plot->events.len);
}

void plot_print_svg(FILE *out, const struct plot *plot)
{
	size_t height =
		bottom_of(plot) + 66 + (plot->events.len + 1) * LINE_HEIGHT;
	struct scale traffic = traffic_scale(plot);
	struct scale counts = { .unit = 1, .name = "per second" },
		     waits = counts;
	struct scale shares = {
		.unit = PERCENT_OF_A_SECOND,
		.name = "% of the time paused, or of the packets marked"
	};

	divide(&shares, peak_of(&plot->panels[PANEL_SHARES]));
	divide(&waits, peak_of(&plot->panels[PANEL_WAITS]));
	divide(&counts, peak_of(&plot->panels[PANEL_COUNTERS]));
	fprintf(out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" font-size=\"12\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		RIGHT + LEGEND_WIDTH, height, RIGHT + LEGEND_WIDTH, height);
	put_text(out, LEFT, 28, "font-size=\"17\" font-weight=\"bold\"",
		 "RDMA history%s%s", plot->host ? " of " : "",
		 plot->host ?: "");
	put_text(out, LEFT, 47, "fill=\"#555\"",
		 "%s to %s; a pixel is the mean of %s",
		 view_local(plot->from_ms, VIEW_DATE_TIME, false),
		 view_local(plot->to_ms, VIEW_DATE_TIME " %Z", false),
		 format_duration((plot->to_ms - plot->from_ms) / PLOT_COLUMNS ?:
					 1));
	put_panel(out, plot, PANEL_RX, "Received", &traffic);
	put_panel(out, plot, PANEL_TX, "Sent", &traffic);
	put_panel(out, plot, PANEL_COUNTERS,
		  plot->view->counters.len ? "Counts" : "Errors", &counts);
	put_panel(out, plot, PANEL_SHARES, "Congestion", &shares);
	put_panel(out, plot, PANEL_WAITS,
		  "Congestion: notifications, and ticks spent waiting to send",
		  &waits);
	put_events(out, plot);
	fputs("</svg>\n", out);
}
