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
		      struct account *account)
{
	const struct window *window = pass->window;
	struct history_reader reader = {
		.path = pass->path,
		.window = { .since_ms = from_ms, .until_ms = window->until_ms },
		.quiet = pass->wants_earlier,
	};
	struct inquiry inquiry = { .account = account,
				   .selection = pass->selection };
	int err = history_open(&reader);
	const struct sample *sample;

	*account = (struct account){
		.since_ms = window->since_ms,
		.until_ms = window->has_until ? window->until_ms : 0,
		.due_ms = MIN(window->until_ms, window->now_ms),
	};
	while (!err && (sample = history_next(&reader))) {
		account->interval_ms = reader.interval_ms;
		inquiry_add(&inquiry, sample);
	}
	pass->wants_earlier = inquiry.surges.wants_earlier;
	inquiry_finish(&inquiry);
	if (!account->last_ms) {
		struct account none = { .since_ms = account->since_ms,
					.until_ms = account->until_ms,
					.due_ms = account->due_ms };

		account_free(account);
		*account = none;
		reader.samples = 0;
	} else if (reader.damaged) {
		strings_add(&account->limits,
			    xstrdup("a part of its history is damaged"));
	}
	account->no_data = history_why_empty(&reader, err, &pass->failed);
	account->host = history_host_label(&reader);
	history_close(&reader);
}

/*
 * A segment is read from its start, so its part before the window costs nothing.
 * An earlier one is opened only if a counter's usual rate may lie there.
 */
bool summarize_histories(const struct strings *dirs,
			 const struct window *window,
			 const struct selection *selection,
			 struct accounts *accounts)
{
	uint64_t since_ms = window->since_ms;
	uint64_t hour_ms = since_ms / HOUR_MS * HOUR_MS;
	bool ok = true;

	vec_for_each(dir, dirs) {
		struct history_pass pass = { .window = window,
					     .selection = selection,
					     .path = *dir };
		struct account *account = vec_push(accounts);

		summarize(&pass, hour_ms, account);
		if (pass.wants_earlier && hour_ms &&
		    since_ms - hour_ms < USUAL_MS) {
			account_free(account);
			summarize(&pass, minus_capped(since_ms, USUAL_MS),
				  account);
		}
		if (pass.failed)
			diag("%s", account->no_data);
		ok &= !pass.failed;
	}
	return ok;
}
