// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Draws each port's traffic in a strip of its own, all on one scale. */
#include <math.h>
#include <sys/param.h>

#include "plot/strips.h"
#include "plot/svg.h"

enum {
	HEIGHT = 40,
	PITCH = HEIGHT + 10,
	ERROR_HEIGHT = 4,
};

#define RX_COLOUR "#a9cfe8"
#define TX_COLOUR "#0a4a7a"
#define DOWN_COLOUR "#f6c1bc"
#define ERROR_COLOUR "#e69f00"

int strips_height(const struct plot *plot)
{
	return (int)MAX(MIN(plot->strips.len, PLOT_STRIPS), 1) * PITCH - PITCH +
	       HEIGHT;
}

static unsigned int marks_of(const struct strip *strip)
{
	unsigned int all = 0;

	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		all |= strip->marks[i];
	return all;
}

static int compare_interest(const void *a, const void *b)
{
	const struct strip *x = *(struct strip *const *)a;
	const struct strip *y = *(struct strip *const *)b;
	unsigned int trouble = MARK_EVENT | MARK_ERRORS;

	return ORDER(marks_of(y) & trouble, marks_of(x) & trouble) ?:
		       ORDER(y->rx.total + y->tx.total, x->rx.total + x->tx.total) ?:
		       strverscmp(x->place, y->place);
}

static int compare_places(const void *a, const void *b)
{
	return strverscmp((*(struct strip *const *)a)->place,
			  (*(struct strip *const *)b)->place);
}

static struct scale find_scale(const struct plot *plot)
{
	struct scale scale = { .unit = 8 / 1e9, .name = "Gb/s" };
	double peak = 0;

	vec_for_each(it, &plot->strips)
		peak = fmax(peak, fmax(trace_peak(&(*it)->rx),
				       trace_peak(&(*it)->tx)));
	if (peak > 0 && peak * 8 < 1e6)
		scale = (struct scale){ .unit = 8 / 1e3, .name = "kb/s" };
	else if (peak > 0 && peak * 8 < 1e9)
		scale = (struct scale){ .unit = 8 / 1e6, .name = "Mb/s" };
	scale_divide(&scale, peak);
	return scale;
}

/* A rectangle for each run of columns whose marks, of those in mask, are wanted. */
static void put_runs(FILE *out, const struct strip *strip, unsigned int mask,
		     unsigned int wanted, int top, int height,
		     const char *attributes)
{
	for (size_t start = 0, end; start < PLOT_COLUMNS; start = end + 1) {
		for (end = start;
		     end < PLOT_COLUMNS && (strip->marks[end] & mask) == wanted;
		     end++)
			;
		if (end > start)
			fprintf(out,
				"<rect x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\" %s/>\n",
				SVG_LEFT + start, top, end - start, height,
				attributes);
	}
}

static void put_area(FILE *out, const struct trace *trace, int bottom,
		     double pixels)
{
	double last = bottom;

	fprintf(out,
		"<path class=\"received\" fill=\"" RX_COLOUR "\" d=\"M%d %d",
		SVG_LEFT, bottom);
	for (size_t i = 0; i < PLOT_COLUMNS; i++) {
		double y =
			round(bottom - fmax(trace_rate(trace, i), 0) * pixels);

		if (y != last)
			fprintf(out, "H%zuV%.0f", SVG_LEFT + i, y);
		last = y;
	}
	fprintf(out, "H%dV%dZ\"/>\n", SVG_RIGHT, bottom);
}

static void put_strip(FILE *out, const struct strip *strip, int top,
		      double pixels)
{
	bool troubled = marks_of(strip) & MARK_DOWN;
	bool counted = false;

	put_runs(out, strip, MARK_KNOWN, 0, top, HEIGHT,
		 "class=\"gap\" fill=\"" SVG_GAP_COLOUR "\"");
	put_runs(out, strip, MARK_DOWN, MARK_DOWN, top, HEIGHT,
		 "class=\"down\" fill=\"" DOWN_COLOUR "\"");
	put_area(out, &strip->rx, top + HEIGHT, pixels);
	svg_line(out, SVG_LEFT, top + HEIGHT, SVG_RIGHT, top + HEIGHT, "#777",
		 "");
	svg_trace(out, &strip->tx, top + HEIGHT, pixels, TX_COLOUR);
	put_runs(out, strip, MARK_ERRORS, MARK_ERRORS, top + HEIGHT + 1,
		 ERROR_HEIGHT, "class=\"errors\" fill=\"" ERROR_COLOUR "\"");
	put_runs(out, strip, MARK_EVENT, MARK_EVENT, top, HEIGHT,
		 "class=\"event\" fill=\"" SVG_EVENT_COLOUR "\"");

	svg_text(
		out, SVG_LEFT - 8, top + HEIGHT / 2.0 + 4,
		troubled ?
			"text-anchor=\"end\" font-weight=\"bold\" fill=\"" SVG_EVENT_COLOUR
			"\"" :
			"text-anchor=\"end\"",
		"%s", strip->place);
	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		counted |= strip->rx.columns[i].ms > 0;
	if (strip->caption)
		svg_text(out, SVG_RIGHT + 12, top + 14, "font-weight=\"bold\"",
			 "%s", strip->caption);
	top += strip->caption ? 31 : HEIGHT / 2 + 4;
	if (counted)
		svg_text(out, SVG_RIGHT + 12, top, "fill=\"#555\"",
			 "%sB received, %sB sent%s",
			 view_amount(strip->rx.total),
			 view_amount(strip->tx.total),
			 strip->netdev ? " (all of its netdev)" : "");
	else
		svg_text(out, SVG_RIGHT + 12, top, "fill=\"#555\"",
			 "bytes not counted");
}

static void put_legend(FILE *out, int y)
{
	static const char *const keys[][2] = {
		{ RX_COLOUR, "received" },	  { TX_COLOUR, "sent" },
		{ DOWN_COLOUR, "not Active" },	  { ERROR_COLOUR, "errors" },
		{ SVG_GAP_COLOUR, "no samples" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		int x = SVG_RIGHT - 105 * (int)(ARRAY_SIZE(keys) - i);

		svg_line(out, x, y - 4, x + 16, y - 4, keys[i][0],
			 i % 2 ? "stroke-width=\"3\"" : "stroke-width=\"11\"");
		svg_text(out, x + 21, y, "fill=\"#555\"", "%s", keys[i][1]);
	}
}

void strips_print(FILE *out, const struct plot *plot, int top)
{
	VEC(struct strip *) drawn = {};
	struct scale scale = find_scale(plot);
	double most = scale.step * scale.steps;

	vec_for_each(it, &plot->strips)
		*vec_push(&drawn) = *it;
	if (drawn.len > PLOT_STRIPS) {
		vec_sort(&drawn, compare_interest);
		svg_text(out, SVG_RIGHT + 12, top - 8, "",
			 "%zu quieter ports are left out",
			 drawn.len - PLOT_STRIPS);
		drawn.len = PLOT_STRIPS;
	}
	if (!plot->choice)
		vec_sort(&drawn, compare_places);
	svg_text(out, SVG_LEFT, top - 8, "font-weight=\"bold\"",
		 "Traffic, 0 to %s %s in each strip", view_amount(most),
		 scale.name);
	put_legend(out, top - 8);
	svg_time_axis(out, plot, top, strips_height(plot));
	vec_for_each(it, &drawn) {
		put_strip(out, *it, top, scale.unit * HEIGHT / most);
		top += PITCH;
	}
	vec_free(&drawn);
}
