/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A stream of samples, or of their events alone, as text, CSV or JSON lines. */
#ifndef IBV_HEALTH_RENDER_SAMPLES_H
#define IBV_HEALTH_RENDER_SAMPLES_H

#include <stdio.h>

#include "render/view.h"

enum samples_form {
	SAMPLES_TEXT,
	SAMPLES_CSV,
	SAMPLES_JSON,
};

/* Set the first six members as they apply, and zero the rest. */
struct samples_printer {
	FILE *out;
	const struct view *view;
	enum samples_form form;
	bool events_only;
	int host_width; /* of a column in text, for several hosts */
	uint64_t step_ms; /* that the samples are sums of; or 0 */

	const char *host; /* of the sample in hand */
	bool has_header;
	int place_width;
	bool fine; /* times have milliseconds */
	bool explained_netdev;
};

void samples_print(struct samples_printer *printer,
		   const struct sample *sample);
/* Gives CSV its header, even if there was no sample. */
void samples_finish(struct samples_printer *printer);

/* About how many lines the text has for it. */
size_t samples_text_lines(const struct view *view, const struct sample *sample);

/* The forms, each in its own file. */
void samples_print_text(struct samples_printer *printer,
			const struct sample *sample);
void samples_print_csv(struct samples_printer *printer,
		       const struct sample *sample);
void samples_print_json(struct samples_printer *printer,
			const struct sample *sample);

#endif
