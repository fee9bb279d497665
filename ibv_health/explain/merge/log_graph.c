// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The log's earliest failures as edges between hosts, and the end that they share. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/merge/job_timeline.h"
#include "explain/merge/log_graph.h"
#include "explain/merge/places.h"

enum {
	MAX_CANDIDATES = 128,
	/* Where lines have no times, so many edges count as the earliest. */
	UNTIMED_EDGES = 8,
	/* Ranks in lock step meet one fault within this. */
	EARLIEST_MS = 15 * 1000,
	/* A host that failed this long before has ended its process, and so is not reached. */
	ECHO_MS = 8 * 1000,
	OTHER_RUN_MS = 10 * 60 * 1000,
};

/* Each later edge weighs so much of the one before, and one to a host that has failed so much. */
#define LATER 0.6
#define TO_FAILED_HOST 0.4
#define STANDS_OUT 1.15

static bool is_edge(const struct log_error *error)
{
	return error->meaning == MEANS_NO_REPLY ||
	       error->meaning == MEANS_NEVER_REACHED;
}

static bool is_in_window(const struct explanation *explanation,
			 const struct log_error *error)
{
	return !error->is_utc || !explanation->with_data ||
	       (error->time_ms + OTHER_RUN_MS >= explanation->since_ms &&
		error->time_ms <= explanation->until_ms + OTHER_RUN_MS);
}

/*
 * A job that is requeued appends to its log. Returns when its last run of failures began.
 * Hosts in other time zones go back and forth, which is no such step.
 */
static uint64_t last_run(const struct explanation *explanation)
{
	const struct log_errors *errors = &explanation->log->errors;
	uint64_t first_ms = 0, after_ms = UINT64_MAX;

	for (size_t i = errors->len; i--;) {
		const struct log_error *error = errors->at[i];

		if (!is_edge(error) || !error->time_ms ||
		    !is_in_window(explanation, error))
			continue;
		if (after_ms != UINT64_MAX &&
		    error->time_ms + OTHER_RUN_MS < after_ms)
			first_ms = first_ms ?: after_ms;
		else if (first_ms && error->time_ms >= first_ms)
			first_ms = 0;
		after_ms = MIN(after_ms, error->time_ms);
	}
	return first_ms;
}

bool log_error_is_current(const struct explanation *explanation,
			  const struct log_error *error)
{
	return is_in_window(explanation, error) &&
	       (!error->time_ms ||
		error->time_ms + OTHER_RUN_MS >= last_run(explanation));
}

static bool same_hosts(const struct log_edge *a, const struct log_edge *b)
{
	return a->from.summary == b->from.summary &&
	       a->to.summary == b->to.summary;
}

static bool touches(const struct log_edge *edge,
		    const struct node_summary *host)
{
	return edge->from.summary == host || edge->to.summary == host;
}

static const struct node_summary *far_end(const struct log_edge *edge,
					  const struct node_summary *host)
{
	return edge->from.summary == host ? edge->to.summary :
					    edge->from.summary;
}

/* A host with failures on two devices is named as a whole. */
static void widen(struct place *place, const struct place *other, bool *several)
{
	*several |=
		place->device && other->device && !places_overlap(place, other);
	if (*several)
		*place = (struct place){ .summary = place->summary };
	else if (!place->device)
		*place = *other;
}

/* Lines with one end only repeat a whole one, if there is one with that end. */
static bool repeats(const struct log_graph *graph, const struct log_edge *edge)
{
	vec_for_each(it, &graph->edges)
		if (it->from.summary && it->to.summary &&
		    (!edge->from.summary || !edge->to.summary) &&
		    (it->from.summary == edge->from.summary ||
		     it->to.summary == edge->to.summary))
			return true;
	return false;
}

static int compare_times(const void *a, const void *b)
{
	const struct log_error *x = ((const struct log_edge *)a)->error,
			       *y = ((const struct log_edge *)b)->error;

	return ORDER(x->time_ms, y->time_ms) ?: ORDER(x->position, y->position);
}

/* Returns whether they all have times that can be compared. */
static bool gather(struct explanation *explanation, struct log_graph *graph)
{
	uint64_t run_ms = last_run(explanation), first_ms = UINT64_MAX,
		 last_ms = 0;
	struct log_graph all = {};

	vec_for_each(it, &explanation->log->errors) {
		const struct log_error *error = *it;
		struct log_edge edge = { .error = error };

		if (!is_edge(error) || !is_in_window(explanation, error) ||
		    (error->time_ms && error->time_ms < run_ms))
			continue;
		edge.from = place_of_end(explanation, &error->local, NULL);
		edge.to = place_of_end(explanation, &error->remote,
				       edge.from.device);
		if (edge.from.summary || edge.to.summary)
			*vec_push(&all.edges) = edge;
		if (all.edges.len == MAX_CANDIDATES)
			break;
	}
	vec_for_each(edge, &all.edges) {
		if (repeats(&all, edge))
			continue;
		*vec_push(&graph->edges) = *edge;
		first_ms = MIN(first_ms, edge->error->time_ms);
		last_ms = MAX(last_ms, edge->error->time_ms);
	}
	vec_free(&all.edges);
	return graph->edges.len && first_ms &&
	       last_ms - first_ms < OTHER_RUN_MS;
}

/* Only the first edge between two hosts weighs; the others tell their devices. */
static void weigh(struct log_graph *graph, bool is_timed)
{
	double weight = 1 / LATER;
	uint64_t moment_ms = 0;
	size_t distinct = 0;

	vec_for_each(edge, &graph->edges) {
		uint64_t time_ms = edge->error->time_ms;
		double factor = 1;

		if (is_timed ? time_ms > graph->edges.at->error->time_ms +
						 EARLIEST_MS :
			       distinct == UNTIMED_EDGES) {
			graph->edges.len = edge - graph->edges.at;
			return;
		}
		for (const struct log_edge *before = graph->edges.at;
		     before < edge && factor; before++) {
			if (touches(before, edge->from.summary) &&
			    far_end(before, edge->from.summary) ==
				    edge->to.summary) {
				factor = 0;
			} else if (edge->to.summary &&
				   before->from.summary == edge->to.summary) {
				edge->is_echo = true;
				factor =
					is_timed && time_ms > before->error->time_ms +
									ECHO_MS ?
						0 :
						TO_FAILED_HOST;
			}
		}
		if (!factor)
			continue;
		distinct++;
		if (!is_timed || time_ms > moment_ms + SKEW_MS) {
			weight *= LATER;
			moment_ms = time_ms;
		}
		edge->weight = weight * factor;
	}
}

static double weight_of(const struct log_graph *graph,
			const struct node_summary *host)
{
	double sum = 0;

	vec_for_each(edge, &graph->edges)
		sum += host && touches(edge, host) ? edge->weight : 0;
	return sum;
}

static void describe_common(struct log_graph *graph,
			    const struct node_summary *host)
{
	bool several = false;
	size_t own = 0;

	graph->common.summary = host;
	vec_for_each(edge, &graph->edges) {
		if (!touches(edge, host)) {
			graph->apart += edge->weight && !edge->is_echo;
			continue;
		}
		/* What fails after the host has given up tells nothing of its ports. */
		if (!edge->is_echo || !graph->common.device)
			widen(&graph->common,
			      edge->from.summary == host ? &edge->from :
							   &edge->to,
			      &several);
		graph->partners += edge->weight && far_end(edge, host) != host;
		own += !!edge->weight;
	}
	graph->is_common = graph->partners > 1 && own >= graph->apart;
}

static void find_common(struct log_graph *graph)
{
	const struct node_summary *best = NULL;
	double most = 0, second = 0;

	vec_for_each(edge, &graph->edges) {
		const struct node_summary *ends[] = { edge->to.summary,
						      edge->from.summary };

		for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
			double weight =
				ends[i] == best ? 0 : weight_of(graph, ends[i]);

			second = fmax(second, fmin(weight, most));
			best = weight > most ? ends[i] : best;
			most = fmax(most, weight);
		}
	}
	if (!best)
		return;
	describe_common(graph, best);
	graph->is_common &= most >= STANDS_OUT * second;
}

/* Of a pair that failed on several rails, the ends are the hosts. */
static void widen_first(struct log_graph *graph)
{
	struct log_edge *first = graph->edges.at;
	bool from_several = false, to_several = false;

	vec_for_each(edge, &graph->edges) {
		if (!same_hosts(edge, first))
			continue;
		widen(&first->from, &edge->from, &from_several);
		widen(&first->to, &edge->to, &to_several);
	}
}

void log_graph_build(struct explanation *explanation, struct log_graph *graph)
{
	bool is_timed = gather(explanation, graph);
	const struct log_edge *first = graph->edges.at;

	if (!first)
		return;
	if (is_timed)
		vec_sort(&graph->edges, compare_times);
	weigh(graph, is_timed);
	find_common(graph);
	if (graph->is_common) {
		*vec_push(&explanation->named) = graph->common;
		return;
	}
	widen_first(graph);
	if (first->from.summary)
		*vec_push(&explanation->named) = first->from;
	if (first->to.summary)
		*vec_push(&explanation->named) = first->to;
}
