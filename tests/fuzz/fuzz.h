/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the fuzz targets share. Each fuzz_NAME.c defines the entry point. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <assert.h>

#include "base/text.h"
#include "explain/node_summary.h"
#include "model/host.h"
#include "track/tracker.h"

#ifdef NDEBUG
#error "The targets check their results with assert()"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The bytes and a final NUL, with no slack after them. */
char *fuzz_copy(const uint8_t *data, size_t size);

/* Each closes the buffer, checks what was printed to it and frees it. */
void fuzz_expect_printable(struct strbuf *buf);
void fuzz_expect_json(struct strbuf *buf);

/* Prints a verdict in every format, and checks the results. */
void fuzz_render(const struct host *host, const struct report *report);
/* Explains them in both forms, and checks the results. */
struct clues;
void fuzz_explain(struct node_summaries *summaries, const struct clues *clues);
/* Judges two readings of a small host whose error counters rise. */
void fuzz_judge(const struct policy *policy, struct tracker *tracker);

#endif
