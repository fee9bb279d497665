/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A history as a picture. Its memory does not grow with the history's length. */
#ifndef IBV_HEALTH_RENDER_PLOT_H
#define IBV_HEALTH_RENDER_PLOT_H

#include <stdio.h>

#include "render/view.h"

/* The width of the time axis in pixels; each is one mean. */
#define PLOT_COLUMNS 900
/* Those that are listed under the picture; all are marked. */
#define PLOT_EVENTS 14

enum panel {
	PANEL_RX,
	PANEL_TX,
	PANEL_COUNTERS,
	/* These two are drawn only if something rose. */
	PANEL_SHARES,
	PANEL_WAITS,
	PANELS
};

/* One line of a panel. */
struct trace {
	char *device;
	struct number port;
	char *counter; /* NULL for traffic */
	bool netdev;
	double total;
	struct {
		float amount, ms;
	} columns[PLOT_COLUMNS];
};

struct traces {
	struct trace **at;
	size_t len, cap;
};

/* Set the first four members, and zero the rest. */
struct plot {
	const struct view *view;
	uint64_t from_ms, to_ms; /* not equal */
	char *host; /* or NULL; plot_free() frees it */

	struct traces panels[PANELS]; /* sorted by port, then counter */
	bool has_counters; /* some could be read, even if none moved */
	bool gaps[PLOT_COLUMNS], marks[PLOT_COLUMNS];
	struct events events;
	size_t event_count;
};

void plot_add(struct plot *plot, const struct sample *sample);
/* The column of a time, with its fraction. */
double plot_position(const struct plot *plot, uint64_t time_ms);
void plot_print_svg(FILE *out, const struct plot *plot);
void plot_free(struct plot *plot);

#endif
