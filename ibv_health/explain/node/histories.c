// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads each node's history into its summary. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/diag.h"
#include "explain/node/histories.h"
#include "explain/node/summary_builder.h"

enum {
	JOB_BEFORE_MS = 35 * 60 * 1000,
	JOB_AFTER_MS = 60 * 1000,
	MAX_JOB_USES = 1024,
};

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
		node_summary_drop_data(summary, NULL);
		reader.samples = 0;
	} else {
		history_add_limits(&reader, &summary->limits);
	}
	summary->no_data = history_why_empty(&reader, err, &pass->failed);
	summary->host = history_host_label(&reader);
	history_close(&reader);
}

static bool any_device(const void *context, const char *device)
{
	return true;
}

/*
 * Narrows the window to the end of the job's last run. Returns NULL, or why it cannot.
 * A collective that hangs is ended by a timeout, which is often 30 minutes.
 */
static char *find_job(struct history_pass *pass, const char *job,
		      struct window *window, char **host)
{
	struct history_reader reader = { .path = pass->path,
					 .window = *window,
					 .quiet = true,
					 .holders_only = true };
	struct uses uses = { .most = MAX_JOB_USES,
			     .since_ms = window->since_ms,
			     .job = job };
	int err = history_open(&reader);
	uint64_t first_ms = UINT64_MAX, last_ms = 0;
	const struct sample *sample;
	bool is_open = false;
	char *why = NULL;

	while (!err && (sample = history_next(&reader)))
		uses_add(&uses, sample, any_device, NULL);
	uses_finish(&uses);
	vec_for_each(use, &uses.found) {
		is_open |= !use->closed_ms;
		last_ms = MAX(last_ms, use->closed_ms ?: uses.last_ms);
	}
	vec_for_each(use, &uses.found)
		if ((use->closed_ms ?: uses.last_ms) + JOB_BEFORE_MS >= last_ms)
			first_ms = MIN(first_ms, use->opened_ms);
	if (!uses.found.len) {
		why = history_what_is_denied(&reader) ?:
			      history_why_empty(&reader, err, &pass->failed);
		why = why   ?:
			      xasprintf("no process of job %s is on its record",
					job);
		*host = history_host_label(&reader);
	} else if (!window->has_since) {
		window->since_ms =
			MAX(first_ms, minus_capped(last_ms, JOB_BEFORE_MS));
	}
	if (!why && !is_open && !window->has_until) {
		window->until_ms = last_ms + JOB_AFTER_MS;
		window->has_until = true;
	}
	device_users_free(&uses.found);
	strings_free(&uses.limits);
	history_close(&reader);
	return why;
}

/*
 * A segment is read from its start, so its part before the window costs nothing.
 * An earlier one is opened only if a counter's usual rate may lie there.
 */
static void summarize_window(struct history_pass *pass,
			     struct node_summary *summary)
{
	uint64_t since_ms = pass->window->since_ms;
	uint64_t hour_ms = since_ms / HOUR_MS * HOUR_MS;

	summarize(pass, hour_ms, summary);
	if (pass->wants_earlier && hour_ms && since_ms - hour_ms < USUAL_MS) {
		node_summary_free(summary);
		summarize(pass, minus_capped(since_ms, USUAL_MS), summary);
	}
}

bool summarize_histories(const struct strings *dirs,
			 const struct window *window, const char *job,
			 const struct selection *selection,
			 struct node_summaries *summaries)
{
	bool ok = true;

	vec_for_each(dir, dirs) {
		struct window own = *window;
		struct history_pass pass = { .window = &own,
					     .selection = selection,
					     .path = *dir };
		struct node_summary *summary = vec_push(summaries);

		if (job)
			summary->no_data =
				find_job(&pass, job, &own, &summary->host);
		if (summary->no_data)
			pass.failed = true;
		else
			summarize_window(&pass, summary);
		summary->job = xstrdup(job);
		if (pass.failed)
			diag("%s", summary->no_data);
		ok &= !pass.failed;
	}
	return ok;
}
