/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Writes styled lines that fit a terminal, and marks those that it cuts. */
#ifndef IBV_HEALTH_SCREEN_LINE_WRITER_H
#define IBV_HEALTH_SCREEN_LINE_WRITER_H

#include <stdio.h>

#include "base/vec.h"

struct pen_piece;

/* Set the first five members, and zero the rest. */
struct pen {
	FILE *out;
	bool colour, unicode;
	unsigned int columns;
	unsigned int
		lines; /* of the screen that it draws over; 0 for plain text */

	unsigned int line;
	VEC(struct pen_piece) pieces; /* of the line that has not ended yet */
};

/* The style is an escape sequence or NULL. The text may come from the host. */
void pen_put(struct pen *pen, const char *style, const char *fmt, ...)
	PRINTF(3, 4);
void pen_end_line(struct pen *pen);

#endif
