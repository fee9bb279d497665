/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A history as a picture. Its memory does not grow with the history's length. */
#ifndef IBV_HEALTH_PLOT_PLOT_H
#define IBV_HEALTH_PLOT_PLOT_H

#include <stdio.h>

#include "explain/explanation.h"
#include "render/view.h"

/* The width of the time axis in pixels; each is one mean. */
#define PLOT_COLUMNS 900
/* So many of the gravest are listed under the picture. */
#define PLOT_EVENTS 14

/* Ports that get a strip; of more, the busiest and those with trouble. */
#define PLOT_STRIPS 32

/* Below the strips. The last two are drawn only if something rose. */
enum panel {
	PANEL_COUNTERS,
	PANEL_SHARES,
	PANEL_WAITS,
	PANELS
};

/* A rate over time. */
struct trace {
	char *place, *counter; /* for a line of a panel */
	double total;
	struct {
		float amount, ms;
	} columns[PLOT_COLUMNS];
};

struct traces {
	struct trace **at;
	size_t len, cap;
};

enum strip_mark {
	MARK_KNOWN = 1 << 0,
	MARK_DOWN = 1 << 1,
	MARK_ERRORS = 1 << 2,
	MARK_EVENT = 1 << 3,
};

/* One port's traffic and troubles. */
struct strip {
	char *host; /* NULL in the picture of one host */
	char *device;
	struct number port;
	char *place; /* all three, safe to print */
	char *caption; /* why it is drawn, or NULL */
	struct trace rx, tx, errors;
	uint32_t rates_mbps[PLOT_COLUMNS]; /* the lowest while Active, or 0 */
	bool netdev;
	unsigned char marks[PLOT_COLUMNS];
};

/* Set the first four members, and zero the rest. */
struct plot {
	const struct view *view;
	uint64_t from_ms, to_ms; /* not equal */
	char *host; /* or NULL; plot_free() frees it */

	char *choice; /* says which ports of several hosts are drawn; or NULL */
	VEC(struct strip *) strips;
	struct traces panels[PANELS]; /* sorted by place, then counter */
	bool has_counters; /* some could be read, even if none moved */
	bool gaps[PLOT_COLUMNS], marks[PLOT_COLUMNS];
	struct events events; /* a device's name may begin with its host's */
	size_t event_count; /* those that are not listed too */
};

/* Before the first sample: limits the picture to the ports of the suspects. */
void plot_choose_suspects(struct plot *plot,
			  const struct explanation *explanation);
bool plot_has_host(const struct plot *plot, const char *host);
void plot_add(struct plot *plot, const struct sample *sample);
/* The column of a time, with its fraction. */
double plot_position(const struct plot *plot, uint64_t time_ms);
void plot_print_svg(FILE *out, const struct plot *plot);
void plot_free(struct plot *plot);

#endif
