/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A review as text, as the one line that schema/review.json describes, or its links as CSV. */
#ifndef IBV_HEALTH_REVIEW_PRINT_H
#define IBV_HEALTH_REVIEW_PRINT_H

#include "review/review.h"

/* "2026-01-05". It lasts to the end of the block. */
#define review_day(day) format_path("%.10s", view_utc((day)*DAY_MS))

/* Unless all are asked for, it fits a screen. */
void review_print_text(FILE *out, const struct review *review, bool all,
		       bool colour);
/* The only node's answer is in it if asked for. */
void review_print_json(FILE *out, const struct review *review, bool is_answer);
/* With all, the links that are not listed follow. */
void review_print_csv(FILE *out, const struct review *review, bool all);

#endif
