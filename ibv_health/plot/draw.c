// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Draws a gathered history as SVG: strips and panels on one time axis, and events. */
#include <math.h>

#include "base/parse.h"
#include "plot/strips.h"
#include "plot/svg.h"

/* A share is gathered as milliseconds. */
#define PERCENT_OF_A_SECOND (100 / 1000.0)

enum {
	LEGEND_WIDTH = 400,
	TOP = 104,
	PANEL_HEIGHT = 140,
	PANEL_PITCH = PANEL_HEIGHT + 58,
	LINE_HEIGHT = 17,
};

#define OTHER_COLOUR "#b8b8b8"

static const char *const colours[] = { "#0072b2", "#e69f00", "#009e73",
				       "#cc79a7", "#56b4e9", "#d55e00",
				       "#6a3d9a", "#333333" };

static double peak_of(const struct traces *traces)
{
	double peak = 0;

	vec_for_each(trace, traces)
		peak = fmax(peak, trace_peak(*trace));
	return peak;
}

static void put_gaps(FILE *out, const struct plot *plot, double top)
{
	for (size_t start = 0, end; start < PLOT_COLUMNS; start = end + 1) {
		for (end = start; end < PLOT_COLUMNS && plot->gaps[end]; end++)
			;
		if (end == start)
			continue;
		fprintf(out,
			"<rect class=\"gap\" x=\"%zu\" y=\"%.0f\" width=\"%zu\" height=\"%d\" fill=\"" SVG_GAP_COLOUR
			"\"/>\n",
			SVG_LEFT + start, top, end - start, PANEL_HEIGHT);
		if (end - start > 80)
			svg_text(out, SVG_LEFT + (double)(start + end) / 2,
				 top + PANEL_HEIGHT / 2.0,
				 "text-anchor=\"middle\" fill=\"#666\"",
				 "no samples");
	}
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

	svg_line(out, SVG_RIGHT + 12, y, SVG_RIGHT + 30, y, colour,
		 "stroke-width=\"3\"");
	svg_text(out, SVG_RIGHT + 36, y + 4, "", "%s", label);
	free(label);
}

static char *trace_label(const struct trace *trace, enum panel panel)
{
	if (panel == PANEL_SHARES)
		return xasprintf("%s %s: to %.0f%%", trace->place,
				 trace->counter,
				 trace_peak(trace) * PERCENT_OF_A_SECOND);
	return xasprintf("%s %s: %s", trace->place, trace->counter,
			 view_amount(trace->total));
}

static void put_traces(FILE *out, const struct traces *traces, enum panel panel,
		       double top, const struct scale *scale)
{
	double pixels = scale->unit * PANEL_HEIGHT / scale->step / scale->steps;
	size_t named = 0;

	for (size_t i = 0; i < traces->len; i++)
		if (!is_named(traces, i))
			svg_trace(out, traces->at[i], top + PANEL_HEIGHT,
				  pixels, OTHER_COLOUR);
	for (size_t i = 0; i < traces->len; i++) {
		if (!is_named(traces, i))
			continue;
		svg_trace(out, traces->at[i], top + PANEL_HEIGHT, pixels,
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
	int top = TOP + strips_height(plot) + PANEL_PITCH - PANEL_HEIGHT;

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
	svg_text(out, SVG_LEFT, top - 8, "font-weight=\"bold\"", "%s, %s",
		 title, scale->name);
	svg_time_axis(out, plot, top, PANEL_HEIGHT);
	for (int i = 0; i <= scale->steps; i++) {
		double y = top + PANEL_HEIGHT * (1 - (double)i / scale->steps);

		svg_line(out, SVG_LEFT - 4, y, SVG_RIGHT, y,
			 i ? "#ddd" : "#777", "");
		svg_text(out, SVG_LEFT - 8, y + 4,
			 "text-anchor=\"end\" fill=\"#555\"", "%s",
			 view_amount(i * scale->step));
	}
	put_gaps(out, plot, top);
	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		if (plot->marks[i])
			svg_line(
				out, SVG_LEFT + (double)i + 0.5, top,
				SVG_LEFT + (double)i + 0.5, top + PANEL_HEIGHT,
				SVG_EVENT_COLOUR,
				"class=\"event\" stroke-dasharray=\"3 3\" opacity=\"0.6\"");
	put_traces(out, traces, panel, top, scale);
	if (!traces->len)
		svg_text(out, SVG_RIGHT + 12, top + 12, "fill=\"#555\"",
			 panel == PANEL_COUNTERS && plot->has_counters ?
				 "none rose" :
				 "not counted");
}

/* Events that lie too close for a number each share the first one's. */
static void put_events(FILE *out, const struct plot *plot)
{
	double y = bottom_of(plot) + 50, badge = -PLOT_COLUMNS;
	int number = 0;

	svg_text(out, SVG_LEFT, y, "font-weight=\"bold\"",
		 plot->event_count ? "Events" : "No events");
	vec_for_each(event, &plot->events) {
		double x = SVG_LEFT + plot_position(plot, event->time_ms);
		char *place = view_place(event->device, event->port);

		y += LINE_HEIGHT;
		if (fabs(x - badge) > 18) {
			badge = x;
			fprintf(out,
				"<circle cx=\"%.1f\" cy=\"%d\" r=\"9\" fill=\"" SVG_EVENT_COLOUR
				"\"/>\n",
				x, TOP - 32);
			svg_text(out, x, TOP - 28,
				 "text-anchor=\"middle\" fill=\"#fff\"", "%d",
				 ++number);
			svg_text(
				out, SVG_LEFT - 8, y,
				"text-anchor=\"end\" font-weight=\"bold\" fill=\"" SVG_EVENT_COLOUR
				"\"",
				"%d", number);
		}
		svg_text(out, SVG_LEFT, y, "fill=\"#555\"", "%s",
			 view_local(event->time_ms, VIEW_DATE_TIME, false));
		svg_text(out, SVG_LEFT + 140, y, "", "%s%s%s: %s", place,
			 *place ? " " : "", event->code, event->message);
		free(place);
	}
	if (plot->event_count > plot->events.len)
		svg_text(
			out, SVG_LEFT, y + LINE_HEIGHT, "fill=\"#555\"",
			"%s%zu lesser events; ibv_health history --events lists all",
			plot->events.len ? "and " : "",
			plot->event_count - plot->events.len);
}

void plot_print_svg(FILE *out, const struct plot *plot)
{
	size_t height =
		bottom_of(plot) + 66 + (plot->events.len + 1) * LINE_HEIGHT;
	const char *subject = plot->choice ?: plot->host;
	struct scale counts = { .unit = 1, .name = "per second" },
		     waits = counts;
	struct scale shares = {
		.unit = PERCENT_OF_A_SECOND,
		.name = "% of the time paused, or of the packets marked"
	};

	scale_divide(&shares, peak_of(&plot->panels[PANEL_SHARES]));
	scale_divide(&waits, peak_of(&plot->panels[PANEL_WAITS]));
	scale_divide(&counts, peak_of(&plot->panels[PANEL_COUNTERS]));
	fprintf(out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" font-size=\"12\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		SVG_RIGHT + LEGEND_WIDTH, height, SVG_RIGHT + LEGEND_WIDTH,
		height);
	svg_text(out, SVG_LEFT, 28, "font-size=\"17\" font-weight=\"bold\"",
		 "RDMA history%s%s", subject ? " of " : "", subject ?: "");
	svg_text(out, SVG_LEFT, 47, "fill=\"#555\"",
		 "%s to %s; a pixel is the mean of %s",
		 view_local(plot->from_ms, VIEW_DATE_TIME, false),
		 view_local(plot->to_ms, VIEW_DATE_TIME " %Z", false),
		 format_duration((plot->to_ms - plot->from_ms) / PLOT_COLUMNS ?:
					 1));
	strips_print(out, plot, TOP);
	put_panel(out, plot, PANEL_COUNTERS,
		  plot->view->counters.len ? "Counts" : "Errors", &counts);
	put_panel(out, plot, PANEL_SHARES, "Congestion", &shares);
	put_panel(out, plot, PANEL_WAITS,
		  "Congestion: notifications, and ticks spent waiting to send",
		  &waits);
	put_events(out, plot);
	fputs("</svg>\n", out);
}
