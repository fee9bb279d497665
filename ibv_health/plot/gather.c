// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads histories into a picture. */
#include <sys/param.h>

#include "explain/merge/explain.h"
#include "explain/node/histories.h"
#include "history/timeline.h"
#include "plot/gather.h"

/* Of several hosts it draws the suspects, so only their histories are read again. */
static void choose_ports(struct plot *plot, const struct strings *all,
			 const struct window *window, struct strings *dirs)
{
	struct explanation explanation;
	struct node_summaries summaries = {};
	struct strings hosts = {};

	summarize_histories(all, window, NULL, plot->view->selection,
			    &summaries);
	vec_for_each(summary, &summaries)
		strings_add(&hosts, xstrdup(summary->host));
	explain(&summaries, NULL, &explanation);
	plot_choose_suspects(plot, &explanation);
	for (size_t i = 0; i < hosts.len; i++)
		if (plot_has_host(plot, hosts.at[i]))
			strings_add(dirs, xstrdup(all->at[i]));
	explanation_free(&explanation);
	node_summaries_free(&summaries);
	strings_free(&hosts);
}

void plot_widen(struct plot *plot, const struct sample *sample)
{
	uint64_t start = sample_start(sample);

	plot->from_ms = plot->to_ms ? MIN(plot->from_ms, start) : start;
	plot->to_ms = MAX(plot->to_ms, MAX(sample->time_ms, start + 1));
	plot->host = plot->host ?: xstrdup(sample->host);
}

void plot_gather(struct plot *plot, const struct strings *dirs,
		 struct window window, uint64_t step_ms)
{
	struct timeline timeline = { .step_ms = step_ms,
				     .surges = true,
				     .last_gap = true,
				     .for_plot = true };
	const struct sample *sample;
	struct strings chosen = {};

	if (dirs->len > 1)
		choose_ports(plot, dirs, &window, &chosen);
	else
		strings_copy(&chosen, dirs);
	/* A record that ends early shows as such, unless that would be all the picture. */
	if (window.has_since || window.has_until)
		plot->to_ms = MAX(plot->to_ms,
				  MIN(MIN(window.until_ms, window.now_ms),
				      2 * plot->to_ms - plot->from_ms));
	else
		window.until_ms = plot->to_ms;
	timeline_open(&timeline, &chosen, &window);
	while ((sample = timeline_next(&timeline)))
		plot_add(plot, sample);
	timeline_close(&timeline);
	strings_free(&chosen);
}
