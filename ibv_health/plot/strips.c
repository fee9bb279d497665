// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Draws each port's traffic in a strip of its own, all on one scale. */
#include <math.h>
#include <sys/param.h>

#include "base/parse.h"
#include "plot/strips.h"
#include "plot/svg.h"

enum {
	HEIGHT = 40,
	PITCH = HEIGHT + 10,
	ERROR_HEIGHT = 6,
	/* Fewer in a column never get the darkest shade. */
	MANY_ERRORS = 1000,
};

#define RX_COLOUR "#a9cfe8"
#define TX_COLOUR "#0a4a7a"
#define DOWN_COLOUR "#f6c1bc"
#define SLOW_COLOUR "#fdf0b8"

/* From few errors to the most in the picture, on a logarithmic scale. */
static const char *const shades[] = { "#fde7c0", "#fdc678", "#f59b2f",
				      "#dd6b0c", "#a83c05", "#5c1502" };

/* What the strips share. */
struct strip_scales {
	double pixels; /* the height of a byte a second */
	double most_errors; /* in a column */
};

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

/* A rectangle for each run of columns that have one colour; NULL is none. */
static void put_runs(FILE *out, const char *const colours[PLOT_COLUMNS],
		     int top, int height, const char *class)
{
	for (size_t start = 0, end; start < PLOT_COLUMNS; start = end) {
		for (end = start + 1;
		     end < PLOT_COLUMNS && colours[end] == colours[start];
		     end++)
			;
		if (colours[start])
			fprintf(out,
				"<rect x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%d\" class=\"%s\" fill=\"%s\"/>\n",
				SVG_LEFT + start, top, end - start, height,
				class, colours[start]);
	}
}

/* The columns whose marks, of those in mask, are wanted. */
static void put_marks(FILE *out, const struct strip *strip, unsigned int mask,
		      unsigned int wanted, int top, const char *class,
		      const char *colour)
{
	const char *colours[PLOT_COLUMNS];

	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		colours[i] = (strip->marks[i] & mask) == wanted ? colour : NULL;
	put_runs(out, colours, top, HEIGHT, class);
}

static void put_errors(FILE *out, const struct strip *strip, int top,
		       double most)
{
	const char *colours[PLOT_COLUMNS] = {};

	for (size_t i = 0; i < PLOT_COLUMNS; i++) {
		double amount = strip->errors.columns[i].amount;
		double share = log(fmax(amount, 1)) / log(most);

		if (amount > 0)
			colours[i] = shades[MIN(
				(size_t)(share * (int)ARRAY_SIZE(shades)),
				ARRAY_SIZE(shades) - 1)];
	}
	put_runs(out, colours, top, ERROR_HEIGHT, "errors");
}

/* Marks where the link was slower than at other times. Returns whether it ever was. */
static bool put_rate(FILE *out, const struct strip *strip, int top)
{
	const char *colours[PLOT_COLUMNS] = {};
	uint32_t lowest = UINT32_MAX, highest = 0;
	const char *caption =
		strip->caption ? format_path("%s; ", strip->caption) : "";

	for (size_t i = 0; i < PLOT_COLUMNS; i++) {
		lowest = MIN(lowest, strip->rates_mbps[i] ?: lowest);
		highest = MAX(highest, strip->rates_mbps[i]);
	}
	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		if (strip->rates_mbps[i] && strip->rates_mbps[i] < highest)
			colours[i] = SLOW_COLOUR;
	put_runs(out, colours, top, HEIGHT, "slow");
	if (lowest < highest)
		svg_text(out, SVG_RIGHT + 12, top + 14, "font-weight=\"bold\"",
			 "%slink of %s Gb/s, down to %s", caption,
			 format_gbps(highest), format_gbps(lowest));
	else
		svg_text(out, SVG_RIGHT + 12, top + 14,
			 strip->caption ? "font-weight=\"bold\"" : "", "%s%s",
			 caption,
			 highest ? format_path("link of %s Gb/s",
					       format_gbps(highest)) :
				   "no rate");
	return lowest < highest;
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
		      const struct strip_scales *scales)
{
	bool troubled = marks_of(strip) & MARK_DOWN;
	double pixels = scales->pixels;
	bool counted = false;

	put_marks(out, strip, MARK_KNOWN, 0, top, "gap", SVG_GAP_COLOUR);
	troubled |= put_rate(out, strip, top);
	put_marks(out, strip, MARK_DOWN, MARK_DOWN, top, "down", DOWN_COLOUR);
	put_area(out, &strip->rx, top + HEIGHT, pixels);
	svg_line(out, SVG_LEFT, top + HEIGHT, SVG_RIGHT, top + HEIGHT, "#777",
		 "");
	svg_trace(out, &strip->tx, top + HEIGHT, pixels, TX_COLOUR);
	put_errors(out, strip, top + HEIGHT + 1, scales->most_errors);
	put_marks(out, strip, MARK_EVENT, MARK_EVENT, top, "event",
		  SVG_EVENT_COLOUR);

	svg_text(
		out, SVG_LEFT - 8, top + HEIGHT / 2.0 + 4,
		troubled ?
			"text-anchor=\"end\" font-weight=\"bold\" fill=\"" SVG_EVENT_COLOUR
			"\"" :
			"text-anchor=\"end\"",
		"%s", strip->place);
	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		counted |= strip->rx.columns[i].ms > 0;
	top += 31;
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
	const char *area = "stroke-width=\"11\"", *line = "stroke-width=\"3\"";
	const char *const keys[][3] = {
		{ RX_COLOUR, "received", area },
		{ TX_COLOUR, "sent", line },
		{ DOWN_COLOUR, "not Active", area },
		{ SLOW_COLOUR, "slower", area },
		{ SVG_GAP_COLOUR, "no samples", area },
		{ shades[1], "few errors", line },
		{ shades[ARRAY_SIZE(shades) - 1], "many errors", line },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		int x = SVG_RIGHT - 100 * (int)(ARRAY_SIZE(keys) - i);

		svg_line(out, x, y - 4, x + 16, y - 4, keys[i][0], keys[i][2]);
		svg_text(out, x + 21, y, "fill=\"#555\"", "%s", keys[i][1]);
	}
}

void strips_print(FILE *out, const struct plot *plot, int top)
{
	VEC(struct strip *) drawn = {};
	struct scale scale = find_scale(plot);
	double most = scale.step * scale.steps;
	struct strip_scales scales = { scale.unit * HEIGHT / most,
				       MANY_ERRORS };

	vec_for_each(it, &plot->strips) {
		*vec_push(&drawn) = *it;
		for (size_t i = 0; i < PLOT_COLUMNS; i++)
			scales.most_errors =
				fmax(scales.most_errors,
				     (*it)->errors.columns[i].amount);
	}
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
		 "Traffic, each 0 to %s %s", view_amount(most), scale.name);
	put_legend(out, top - 8);
	svg_time_axis(out, plot, top, strips_height(plot));
	vec_for_each(it, &drawn) {
		put_strip(out, *it, top, &scales);
		top += PITCH;
	}
	vec_free(&drawn);
}
