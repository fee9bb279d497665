/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* watch's screen: a line for each port, with its recent past. */
#ifndef IBV_HEALTH_SCREEN_LIVE_H
#define IBV_HEALTH_SCREEN_LIVE_H

#include <stdio.h>

#include "model/finding.h"
#include "render/view.h"

struct live_port;

/* Set the first five members, and zero the rest. */
struct live {
	const struct view *view;
	const char *host; /* or NULL */
	uint64_t interval_ms;
	bool colour, unicode;

	size_t first; /* the port at the top; drawing keeps it in range */
	size_t page; /* the ports that fit */
	VEC(struct live_port)
	ports; /* one for each port sample of the sample */
	struct events recent;
	struct report report; /* of the last sample */
	char *all_well; /* what its verdict says if that is ok */
};

/* Takes note of a tracker's sample, once it has its report and before it is drawn. */
void live_add(struct live *live, const struct sample *sample);
/* Draws over the whole screen, or with no lines prints the table as text. */
void live_draw(struct live *live, const struct sample *sample, FILE *out,
	       unsigned int columns, unsigned int lines);
void live_free(struct live *live);

#endif
