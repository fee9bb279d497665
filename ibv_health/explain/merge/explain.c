// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* From the summaries of a job's nodes, and its log, to an explanation. */
#include <sys/param.h>

#include "base/text.h"
#include "explain/log/ends.h"
#include "explain/merge/clocks.h"
#include "explain/merge/explain.h"
#include "explain/merge/fate.h"
#include "explain/merge/log_suspects.h"
#include "explain/merge/lossy_ports.h"
#include "explain/merge/no_reply.h"
#include "explain/merge/places.h"
#include "explain/merge/slow_ports.h"
#include "explain/merge/suspects.h"
#include "explain/merge/switches.h"

enum {
	MAX_PEERS = 64,
	/* An address that more places have, as a container bridge's, names none. */
	MAX_PLACES_OF_A_PEER = 2,
	MAX_FAULTS_SHOWN = 4,
};

static void find_window(struct explanation *explanation)
{
	explanation->since_ms = UINT64_MAX;
	vec_for_each(summary, explanation->summaries) {
		uint64_t since_ms = summary->since_ms ?: summary->first_ms;

		if (since_ms)
			explanation->since_ms =
				MIN(explanation->since_ms, since_ms);
		explanation->until_ms =
			MAX(explanation->until_ms,
			    summary->until_ms ?: summary->last_ms);
		explanation->with_data += !summary->no_data;
	}
	if (explanation->since_ms == UINT64_MAX)
		explanation->since_ms = 0;
}

static int compare_summaries(const void *a, const void *b)
{
	const struct node_summary *x = a, *y = b;

	return strverscmp(x->host, y->host) ?: ORDER(x->first_ms, y->first_ms);
}

static void add_peer(struct explanation *explanation, const char *text)
{
	struct log_end end;
	struct named_peer *peer;

	if (explanation->peers.len == MAX_PEERS || !log_read_peer(text, &end))
		return;
	vec_for_each(known, &explanation->peers)
		if (!strcmp(known->name, log_end_name(&end)))
			return;
	peer = vec_push(&explanation->peers);
	peer->name = xstrdup(log_end_name(&end));
	switches_name_lid(explanation, &end, NULL);
	places_of_end(explanation, &end, &peer->places);
	if (!peer->places.len && *end.host)
		*vec_push(&peer->places) =
			place_of_end(explanation, &end, NULL);
	vec_for_each(place, &peer->places) {
		/* A device that no record has is borrowed from the end. */
		if (!place_port(place))
			*place = (struct place){ .summary = place->summary };
		if (peer->places.len <= MAX_PLACES_OF_A_PEER)
			*vec_push(&explanation->named) = *place;
	}
}

/* Without any of its own, a merge takes those that the nodes were asked about. */
static void find_peers(struct explanation *explanation,
		       const struct clues *clues)
{
	char *asked = NULL, *rest;

	if (clues)
		vec_for_each(text, &clues->peers)
			add_peer(explanation, *text);
	vec_for_each(summary, explanation->summaries)
		if (!asked && !explanation->peers.len)
			asked = xstrdup(summary->peer);
	for (rest = asked; rest;)
		add_peer(explanation, strsep(&rest, "\n"));
	free(asked);
}

/* Whether connections failed. Retransmissions that a job runs on with are no failure. */
static bool has_failed(const struct explanation *explanation,
		       const struct job_timeline *job,
		       const struct log_graph *graph)
{
	uint64_t end_ms = job->stopped_ms ?: job->last_ms;

	vec_for_each(summary, explanation->summaries)
		vec_for_each(port, &summary->ports)
			if (port->transport.gave_up_ms &&
			    port->transport.gave_up_ms + SKEW_MS >=
				    job->busy_until_ms)
				return true;
	vec_for_each(summary, explanation->summaries)
		vec_for_each(symptom, &summary->symptoms)
			if (job->timeouts_ms && symptom->cause == CAUSE_NONE &&
			    symptom->time_ms + SKEW_MS >= job->timeouts_ms &&
			    symptom->time_ms + 60 * 1000 >= end_ms &&
			    (job->stopped_ms || !job->least_level))
				return true;
	return graph->edges.len ||
	       (explanation->log &&
		job_log_find(explanation->log, MEANS_NO_REPLY) &&
		!explanation->with_data);
}

static void add_standing_evidence(const struct explanation *explanation,
				  struct suspect *suspect)
{
	const struct place *place = suspect->places.at;
	size_t shown = 0;

	vec_for_each(peer, &explanation->peers)
		vec_for_each(it, &peer->places)
			if (peer->places.len <= MAX_PLACES_OF_A_PEER &&
			    suspect_covers(suspect, it))
				suspect_add_evidence(
					suspect, 0,
					"it has the peer's address, %s",
					peer->name);
	if (suspect->log_alone)
		suspect_add_evidence(
			suspect, 0,
			"this rests on the log alone, which the job's owner can write");
	if (suspect->places.len > 1)
		return;
	vec_for_each(fault, &place->summary->faults)
		if (fault->device && fault->since_ms < suspect->time_ms &&
		    places_overlap(place, &(struct place){ place->summary,
							   fault->device,
							   fault->port }) &&
		    shown++ < MAX_FAULTS_SHOWN)
			suspect_add_evidence(suspect, 0,
					     "%s stood on %s before that, %s",
					     fault->code, fault->device,
					     fault->severity);
	/* Such a symptom is nothing but a time. */
	if (place->summary->has_wrong_clock &&
	    suspect->cause == CAUSE_SILENT_PORT && !suspect_is_weak(suspect) &&
	    !explanation_names(explanation, place))
		suspect_doubt(suspect, "its clock is wrong");
}

static int compare_suspects(const void *a, const void *b)
{
	const struct suspect *x = a, *y = b;
	const struct place *p = x->places.at, *q = y->places.at;
	int order = ORDER(y->weight, x->weight);

	order = order ?: ORDER(x->time_ms, y->time_ms);
	order = order ?: strverscmp(p->summary->host, q->summary->host);
	order = order ?: strverscmp(p->device ?: "", q->device ?: "");
	return order ?: ORDER(p->port.value, q->port.value);
}

static bool can_be_earliest(const struct suspect *suspect)
{
	return suspect_explains_timeouts(suspect) && !suspect->log_alone &&
	       suspect->time_ms;
}

/* Of two firm suspects, the later may be an effect of the earlier. */
static void rank(struct explanation *explanation)
{
	uint64_t first_ms = UINT64_MAX;

	vec_for_each(suspect, &explanation->suspects) {
		add_standing_evidence(explanation, suspect);
		if (can_be_earliest(suspect))
			first_ms = MIN(first_ms, suspect->time_ms);
	}
	vec_for_each(suspect, &explanation->suspects)
		if (can_be_earliest(suspect) &&
		    suspect->time_ms <= first_ms + SKEW_MS)
			suspect->weight += BONUS_EARLIEST;
	vec_sort(&explanation->suspects, compare_suspects);
}

/* Those from symptoms have no victims among them. */
static bool is_accused(const struct explanation *explanation, size_t from,
		       const struct place *place)
{
	for (size_t i = from; i < explanation->suspects.len; i++)
		if (explanation->suspects.at[i].places.len == 1 &&
		    suspect_covers(&explanation->suspects.at[i], place))
			return true;
	return false;
}

void explain(struct node_summaries *summaries, const struct clues *clues,
	     struct explanation *explanation)
{
	const struct node_summary *leaver = NULL;
	struct log_graph graph = {};
	struct job_rails rails = {};
	struct job_timeline job;
	size_t from_symptoms;
	bool failed;

	vec_sort(summaries, compare_summaries);
	*explanation = (struct explanation){ .summaries = summaries,
					     .log = clues && clues->log.files ?
							    &clues->log :
							    NULL };
	explanation->topology = clues ? clues->topology : NULL;
	switches_name_lids(explanation);
	find_window(explanation);
	clocks_correct(summaries);
	find_peers(explanation, clues);
	if (explanation->log)
		log_graph_build(explanation, &graph);
	job_timeline_find(summaries, &job);
	explanation->stopped_ms = job.stopped_ms;
	explanation->had_traffic = job.least_level;
	failed = has_failed(explanation, &job, &graph);
	job_rails_find(explanation, &job, &rails);

	suspects_from_symptoms(explanation, &job);
	from_symptoms = explanation->suspects.len;
	suspects_from_paths(explanation);
	suspects_from_loss(explanation, &job, &rails);
	if (explanation->log)
		leaver = suspects_from_log(explanation, &graph);
	if (!graph.edges.len && failed)
		leaver = fate_find_leaver(explanation, job.timeouts_ms);
	if (failed && !leaver)
		suspects_from_absence(explanation, job.timeouts_ms);
	suspects_from_speeds(explanation, &rails, failed);
	vec_remove_if(victim, &explanation->victims,
		      is_accused(explanation, from_symptoms, &victim->place),
		      (void)0);
	rank(explanation);
	switches_name_far_ends(explanation);
	fate_decide(explanation, &job, leaver, failed);

	job_rails_free(&rails);
	vec_free(&graph.edges);
}
