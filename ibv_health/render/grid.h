/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An indented table that is printed once, and is never cut to a terminal. */
#ifndef IBV_HEALTH_RENDER_GRID_H
#define IBV_HEALTH_RENDER_GRID_H

#include "base/vec.h"

struct grid {
	const char *const *headings;
	size_t columns;
	struct strings cells; /* row by row, from the headings on */
};

/* Headings end with NULL, and must outlast it. One that starts with '>' is aligned to the right. */
void grid_start(struct grid *grid, const char *const *headings);
/* Fills the next cell, row by row. The text may come from the host. */
void grid_cell(struct grid *grid, const char *fmt, ...) PRINTF(2, 3);
/* Prints it, unless it has no row, and frees it. */
void grid_finish(struct grid *grid, FILE *out);

#endif
