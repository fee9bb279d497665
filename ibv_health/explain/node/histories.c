// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads each node's history into its summary. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/diag.h"
#include "explain/node/histories.h"
#include "explain/node/summary_builder.h"

struct history_pass {
	const struct window *window;
	const struct selection *selection;
	const char *path;
	bool failed, wants_earlier;
};

static void summarize(struct history_pass *pass, uint64_t from_ms,
		      struct node_summary *summary)
{
	const struct window *window = pass->window;
	struct history_reader reader = {
		.path = pass->path,
		.window = { .since_ms = from_ms, .until_ms = window->until_ms },
		.quiet = pass->wants_earlier,
	};
	struct summary_builder builder = { .summary = summary,
					   .selection = pass->selection };
	int err = history_open(&reader);
	const struct sample *sample;
	size_t denied = 0;

	*summary = (struct node_summary){
		.since_ms = window->since_ms,
		.until_ms = window->has_until ? window->until_ms : 0,
		.due_ms = MIN(window->until_ms, window->now_ms),
	};
	while (!err && (sample = history_next(&reader))) {
		summary->interval_ms = reader.interval_ms;
		builder.after_denied = reader.denied > denied;
		denied = reader.denied;
		summary_builder_add(&builder, sample);
	}
	/* A record does not stop where this user may not read on. */
	if (reader.denied > denied && summary->last_ms)
		summary->due_ms = summary->last_ms;
	pass->wants_earlier = builder.surges.wants_earlier;
	summary_builder_finish(&builder);
	if (!summary->last_ms) {
		struct node_summary none = { .since_ms = summary->since_ms,
					     .until_ms = summary->until_ms,
					     .due_ms = summary->due_ms };

		node_summary_free(summary);
		*summary = none;
		reader.samples = 0;
	} else {
		history_add_limits(&reader, &summary->limits);
	}
	summary->no_data = history_why_empty(&reader, err, &pass->failed);
	summary->host = history_host_label(&reader);
	history_close(&reader);
}

/*
 * A segment is read from its start, so its part before the window costs nothing.
 * An earlier one is opened only if a counter's usual rate may lie there.
 */
bool summarize_histories(const struct strings *dirs,
			 const struct window *window,
			 const struct selection *selection,
			 struct node_summaries *summaries)
{
	uint64_t since_ms = window->since_ms;
	uint64_t hour_ms = since_ms / HOUR_MS * HOUR_MS;
	bool ok = true;

	vec_for_each(dir, dirs) {
		struct history_pass pass = { .window = window,
					     .selection = selection,
					     .path = *dir };
		struct node_summary *summary = vec_push(summaries);

		summarize(&pass, hour_ms, summary);
		if (pass.wants_earlier && hour_ms &&
		    since_ms - hour_ms < USUAL_MS) {
			node_summary_free(summary);
			summarize(&pass, minus_capped(since_ms, USUAL_MS),
				  summary);
		}
		if (pass.failed)
			diag("%s", summary->no_data);
		ok &= !pass.failed;
	}
	return ok;
}
