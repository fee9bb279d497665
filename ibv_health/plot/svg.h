/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the parts of a history's picture are drawn with. */
#ifndef IBV_HEALTH_PLOT_SVG_H
#define IBV_HEALTH_PLOT_SVG_H

#include "plot/plot.h"

enum {
	SVG_LEFT = 160,
	SVG_RIGHT = SVG_LEFT + PLOT_COLUMNS,
};

#define SVG_EVENT_COLOUR "#b3261e"
#define SVG_GAP_COLOUR "#e4e4e4"

struct scale {
	double unit; /* what a rate is multiplied by to be shown */
	const char *name;
	double step;
	int steps;
};

/* Finds round steps that reach the peak. */
void scale_divide(struct scale *scale, double peak);
/* A second; NAN where nothing is known. */
double trace_rate(const struct trace *trace, size_t column);
double trace_peak(const struct trace *trace);

/* The text may come from a host. */
void svg_text(FILE *out, double x, double y, const char *attributes,
	      const char *fmt, ...) PRINTF(5, 6);
void svg_line(FILE *out, double x1, double y1, double x2, double y2,
	      const char *colour, const char *attributes);
void svg_time_axis(FILE *out, const struct plot *plot, double top,
		   double height);
/* pixels is the height of a rate of 1. */
void svg_trace(FILE *out, const struct trace *trace, double bottom,
	       double pixels, const char *colour);

#endif
