// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A history segment's text, through to every form that history and explain print. */
#include "fuzz.h"
#include "explain/node/summary_builder.h"
#include "history/digest.h"
#include "history/format.h"
#include "history/gap.h"
#include "plot/plot.h"
#include "render/samples.h"

/* The hour of tests/samples/history-1, and a little before it. */
#define FROM_MS 1767607190000ULL
#define TO_MS 1767607260000ULL

struct reading {
	struct view view;
	struct plot plot;
	struct sample sum;
	struct summary_builder builder;
	size_t samples;
};

static void print_sample(const struct view *view, const struct sample *sample,
			 bool events_only)
{
	for (enum samples_form form = 0; form <= SAMPLES_JSON; form++) {
		struct strbuf buf;
		struct samples_printer printer = {
			.out = strbuf_open(&buf),
			.view = view,
			.form = form,
			.events_only = events_only,
		};

		samples_print(&printer, sample);
		samples_finish(&printer);
		if (form == SAMPLES_JSON && !events_only)
			fuzz_expect_json(&buf);
		else
			fuzz_expect_printable(&buf);
	}
}

static void take(struct reading *reading, struct decoder *decoder)
{
	struct sample *sample = &decoder->sample;

	gap_add_changes(sample, &decoder->before_gap);
	summary_builder_add(&reading->builder, sample);
	print_sample(&reading->view, sample, ++reading->samples % 2);
	sample_add(&reading->sum, sample);
	plot_add(&reading->plot, sample);
}

/* A file is read in chunks, and where they are cut must not matter. */
static void expect_same_in_pieces(const char *text, size_t size, size_t samples,
				  const char *error)
{
	size_t counted = 0;
	struct decoder decoder = {};

	for (size_t at = 0; at < size && !decoder.error;) {
		at += decode_bytes(&decoder, text + at,
				   size - at < 7 ? size - at : 7);
		counted += decoder.has_sample;
	}
	assert(counted == samples && !strcmp(error ?: "", decoder.error ?: ""));
	decoder_free(&decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct selection all = {};
	struct node_summaries summaries = {};
	struct reading reading = {
		.builder = { .summary = vec_push(&summaries),
			     .selection = &all },
		.view.selection = &all,
		.plot = { .view = &reading.view,
			  .from_ms = FROM_MS,
			  .to_ms = TO_MS },
	};
	struct decoder decoder = {};
	struct strbuf buf;

	if (size % 2)
		strings_add(&reading.view.counters, xstrdup("*"));
	for (size_t at = 0; at < size && !decoder.error;) {
		at += decode_bytes(&decoder, (const char *)data + at,
				   size - at);
		if (decoder.has_sample)
			take(&reading, &decoder);
	}
	summary_builder_finish(&reading.builder);
	summaries.at->host = xstrdup("n1");
	if (summaries.at->last_ms)
		fuzz_explain(&summaries, NULL);
	node_summaries_free(&summaries);
	expect_same_in_pieces((const char *)data, size, reading.samples,
			      decoder.error);
	if (reading.samples) {
		print_sample(&reading.view, &reading.sum, false);
		reading.plot.host = xstrdup(decoder.host);
		plot_print_svg(strbuf_open(&buf), &reading.plot);
		fuzz_expect_printable(&buf);
	}
	plot_free(&reading.plot);
	sample_free(&reading.sum);
	strings_free(&reading.view.counters);
	decoder_free(&decoder);
	return 0;
}
