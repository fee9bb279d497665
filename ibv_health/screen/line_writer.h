/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Writes styled lines that fit a terminal, and marks those that it cuts. */
#ifndef IBV_HEALTH_SCREEN_LINE_WRITER_H
#define IBV_HEALTH_SCREEN_LINE_WRITER_H

#include <stdio.h>

#include "base/vec.h"

struct line_piece;

/* Set the first five members, and zero the rest. */
struct line_writer {
	FILE *out;
	bool colour, unicode;
	unsigned int columns;
	unsigned int
		lines; /* of the screen that it draws over; 0 for plain text */

	unsigned int line;
	VEC(struct line_piece) pieces; /* of the line that has not ended yet */
};

/* The style is an escape sequence or NULL. The text may come from the host. */
void line_writer_put(struct line_writer *writer, const char *style,
		     const char *fmt, ...) PRINTF(3, 4);
void line_writer_end_line(struct line_writer *writer);

#endif
