// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What the parts of a history's picture are drawn with. */
#include <math.h>
#include <sys/param.h>
#include <time.h>

#include "base/text.h"
#include "plot/svg.h"

#define MAX_TICKS 9

void svg_text(FILE *out, double x, double y, const char *attributes,
	      const char *fmt, ...)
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

void svg_line(FILE *out, double x1, double y1, double x2, double y2,
	      const char *colour, const char *attributes)
{
	fprintf(out,
		"<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" stroke=\"%s\" %s/>\n",
		x1, y1, x2, y2, colour, attributes);
}

double trace_rate(const struct trace *trace, size_t column)
{
	double ms = trace->columns[column].ms;

	return ms > 0 ? trace->columns[column].amount * 1000.0 / ms : NAN;
}

void scale_divide(struct scale *scale, double peak)
{
	double top = peak > 0 ? peak * scale->unit * 1.02 : 1;
	double decade = pow(10, floor(log10(top / 5))), port = top / 5 / decade;

	scale->step = decade * (port > 5 ? 10 :
				port > 2 ? 5 :
				port > 1 ? 2 :
					   1);
	scale->steps = (int)ceil(top / scale->step);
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

void svg_time_axis(FILE *out, const struct plot *plot, double top,
		   double height)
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
		double x = SVG_LEFT + plot_position(plot, tick * 1000);

		svg_line(out, x, top, x, top + height + 4, "#ddd", "");
		svg_text(out, x, top + height + 17,
			 "text-anchor=\"middle\" fill=\"#555\"", "%s",
			 view_local(tick * 1000, format, false));
	}
}

void svg_trace(FILE *out, const struct trace *trace, double bottom,
	       double pixels, const char *colour)
{
	double last = NAN;

	fprintf(out, "<path class=\"trace\" stroke=\"%s\" d=\"", colour);
	for (size_t i = 0; i <= PLOT_COLUMNS; i++) {
		double y =
			i < PLOT_COLUMNS ?
				round((bottom - trace_rate(trace, i) * pixels) *
				      10) /
					10 :
				NAN;

		if (!isnan(last) && y != last)
			fprintf(out, "H%zu", SVG_LEFT + i);
		if (isnan(last) && !isnan(y))
			fprintf(out, "M%zu %.1f", SVG_LEFT + i, y);
		else if (!isnan(y) && y != last)
			fprintf(out, "V%.1f", y);
		last = y;
	}
	fputs("\" fill=\"none\" stroke-width=\"1.3\"/>\n", out);
}

double trace_peak(const struct trace *trace)
{
	double peak = 0;

	for (size_t i = 0; i < PLOT_COLUMNS; i++)
		peak = fmax(peak, trace_rate(trace, i));
	return peak;
}
