// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Weighs what the log accuses against the records. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/merge/fate.h"
#include "explain/merge/log_suspects.h"
#include "explain/merge/places.h"
#include "model/address.h"

enum {
	/* A port's counters move within this of the line that tells of its failure. */
	NEAR_MS = 60 * 1000,
	MANY_APART = 3,
	MAX_OWN_FAULTS = 16,
};

enum witness {
	RECORDS_SILENT, /* there are none, or they have no such counter */
	RECORDS_AGREE,
	RECORDS_DENY,
};

static uint64_t time_of(const struct log_error *error)
{
	return error->is_utc ? error->time_ms : 0;
}

/* "n1 mlx5_0", or "a peer". It lasts to the end of the block. */
#define name_of(place)                                                    \
	format_path("%s%s%s",                                             \
		    (place)->summary ? (place)->summary->host : "a peer", \
		    (place)->device ? " " : "", (place)->device ?: "")

/* What the ports of a place did: the last time of each. */
static struct transport_summary transport_of(const struct place *place)
{
	struct transport_summary all = {};

	if (!place->summary)
		return all;
	vec_for_each(port, &place->summary->ports) {
		const struct transport_summary *it = &port->transport;

		if (!place_covers(place->device, place->port, port->device,
				  port->port))
			continue;
		all.counts_timeouts |= it->counts_timeouts;
		all.timeouts_ms = MAX(all.timeouts_ms,
				      MAX(it->timeouts_ms, it->gave_up_ms));
		all.duplicates_ms = MAX(all.duplicates_ms, it->duplicates_ms);
	}
	vec_for_each(symptom, &place->summary->symptoms)
		if (symptom->cause == CAUSE_NONE && !all.counts_timeouts &&
		    places_overlap(place, &(struct place){ place->summary,
							   symptom->device,
							   symptom->port }))
			all.timeouts_ms =
				MAX(all.timeouts_ms,
				    symptom->end_ms ?: symptom->time_ms);
	return all;
}

/* Whether the ports that logged a failure timed out, by their own counters. */
static enum witness ask_records(const struct log_graph *graph,
				uint64_t *time_ms)
{
	bool all_count = true;

	vec_for_each(edge, &graph->edges) {
		struct transport_summary it = transport_of(&edge->from);

		*time_ms = it.timeouts_ms;
		if (it.timeouts_ms)
			return RECORDS_AGREE;
		/* A connection that was never made sends nothing. */
		all_count &= it.counts_timeouts &&
			     edge->error->meaning == MEANS_NO_REPLY;
	}
	return all_count ? RECORDS_DENY : RECORDS_SILENT;
}

/*
 * Adds the log's word to the suspect that the records have at that place, or else makes
 * one and returns it.
 */
static struct suspect *accuse(struct explanation *explanation,
			      const struct place *place, enum cause cause,
			      double weight, uint64_t time_ms, const char *text)
{
	struct suspect *suspect = explanation_find_cause(explanation, place);

	vec_for_each(it, &explanation->suspects)
		if (!suspect && it->cause == cause && !it->is_stale &&
		    suspect_covers(it, place))
			suspect = it;
	if (suspect) {
		suspect->weight = fmax(suspect->weight, weight);
		suspect_add_evidence(suspect, 0, "%s", text);
		return NULL;
	}
	suspect = explanation_add_suspect(explanation, cause, weight, place,
					  time_ms);
	suspect->log_alone = true;
	suspect_add_evidence(suspect, time_ms, "%s", text);
	return suspect;
}

/* A record would show such a fault itself, so one that does not speaks against the line. */
static void accuse_own_faults(struct explanation *explanation)
{
	struct places seen = {};

	vec_for_each(it, &explanation->log->errors) {
		enum log_meaning meaning = (*it)->meaning;
		enum cause cause = meaning == MEANS_PORT_DOWN ? CAUSE_LINK :
				   meaning == MEANS_DEVICE_FAILED ?
								CAUSE_ADAPTER :
								CAUSE_HOST;
		struct suspect *suspect;
		struct place place;
		bool is_new = true;

		if ((cause == CAUSE_HOST && meaning != MEANS_NODE_FAILED) ||
		    seen.len == MAX_OWN_FAULTS)
			continue;
		place = place_of_end(explanation, &(*it)->local, NULL);
		if (cause == CAUSE_HOST)
			place = (struct place){ .summary = place.summary };
		vec_for_each(other, &seen)
			is_new &= !places_overlap(other, &place);
		if (!place.summary || !is_new)
			continue;
		*vec_push(&seen) = place;
		if (!log_error_is_current(explanation, *it))
			continue;
		suspect = accuse(explanation, &place, cause,
				 place.summary->no_data ? WEIGHT_LOG_OWN_FAULT :
							  WEIGHT_DOUBTED,
				 time_of(*it),
				 format_path("the log says that %s",
					     log_meanings[meaning].words));
		if (suspect && !place.summary->no_data)
			suspect_doubt(suspect,
				      "its record shows nothing of the kind");
	}
	vec_free(&seen);
}

static bool is_of_host(const struct explanation *explanation,
		       const struct log_error *error,
		       const struct node_summary *host)
{
	struct places places = {};
	bool found;

	places_of_end(explanation, &error->local, &places);
	found = places.len ? places.at->summary == host :
			     host_names_match(error->local.host, host->host);
	vec_free(&places);
	return found;
}

/*
 * Whether the log's first end of a process is on that host, and for a reason of its own.
 * mpirun tells of a kill only when it has ended the other ranks.
 */
static bool log_says_it_left(const struct explanation *explanation,
			     const struct log_graph *graph,
			     const struct node_summary *host)
{
	vec_for_each(it, &explanation->log->errors) {
		const struct log_error *error = *it;

		if (error->meaning != MEANS_FAILED &&
		    error->meaning != MEANS_WATCHDOG &&
		    log_meanings[error->meaning].blame != BLAMES_SOFTWARE)
			continue;
		return (error->meaning == MEANS_KILLED ||
			error->position < graph->edges.at->error->position) &&
		       is_of_host(explanation, error, host);
	}
	return false;
}

/* Its peers then time out as they would if its port had failed. One that timed out itself was still there. */
static bool left_first(const struct explanation *explanation,
		       const struct log_graph *graph,
		       const struct node_summary *host, uint64_t missed_ms)
{
	vec_for_each(edge, &graph->edges)
		if (edge->from.summary == host)
			return false;
	return log_says_it_left(explanation, graph, host) ||
	       fate_left_before(host, missed_ms);
}

static void add_witness(struct suspect *suspect, enum witness witness)
{
	if (!suspect)
		return;
	if (witness == RECORDS_DENY)
		suspect_doubt(
			suspect,
			"the ports that logged it have no timeouts on record");
	else if (witness == RECORDS_AGREE)
		suspect_add_evidence(
			suspect, 0,
			"the records show those timeouts, but not whose fault they are");
}

static void accuse_common_end(struct explanation *explanation,
			      const struct log_graph *graph,
			      enum witness witness, uint64_t time_ms)
{
	const struct place *end = &graph->common;
	const struct log_edge *edge = graph->edges.at;

	while (edge->from.summary != end->summary &&
	       edge->to.summary != end->summary)
		edge++;
	add_witness(
		accuse(explanation, end,
		       end->summary->is_silent ? CAUSE_HOST :
		       edge->error->meaning == MEANS_NEVER_REACHED ?
						 CAUSE_PATH :
						 CAUSE_SILENT_PORT,
		       witness == RECORDS_DENY ? WEIGHT_DOUBTED :
						 WEIGHT_LOG_COMMON_END,
		       time_ms,
		       format_path(
			       "the log's earliest failures are between it and %zu other hosts, first from %s to %s",
			       graph->partners, name_of(&edge->from),
			       name_of(&edge->to))),
		witness);
}

static bool is_near(uint64_t a_ms, uint64_t b_ms)
{
	return a_ms && times_apart(a_ms, b_ms) <= NEAR_MS;
}

/*
 * Duplicates show that a port hears its peer, and is not heard. So if the sender has
 * some, its other peers do not hear it either; and if nobody has, nothing reaches the
 * receiver. Returns the likelier end, or NULL.
 */
static const struct place *likelier_end(const struct log_edge *edge,
					uint64_t time_ms, const char **why)
{
	struct transport_summary from = transport_of(&edge->from),
				 to = transport_of(&edge->to);
	bool from_hears = is_near(from.duplicates_ms, time_ms),
	     to_hears = is_near(to.duplicates_ms, time_ms);

	*why = "it received requests again that it had answered, so it hears and is not heard";
	if (!to.counts_timeouts || (from_hears && to_hears))
		return NULL;
	if (from_hears || (to_hears && is_near(to.timeouts_ms, time_ms)))
		return from_hears ? &edge->from : &edge->to;
	*why = to_hears ? "its requests arrived, and the replies did not" :
			  "none of the repeated requests reached it";
	return to_hears ? &edge->from : &edge->to;
}

static void accuse_both_ends(struct explanation *explanation,
			     const struct log_edge *edge, enum witness witness,
			     uint64_t time_ms)
{
	const struct place *ends[] = { &edge->to, &edge->from },
			   *likelier = NULL;
	bool is_explained = explanation_find_cause(explanation, NULL),
	     has_own[2];
	bool is_firm = witness == RECORDS_AGREE && !is_explained &&
		       edge->to.summary && !edge->to.summary->no_data;
	char *text = xasprintf(
		"the log's earliest failure is from %s to %s, which may be the fault of either",
		name_of(&edge->from), name_of(&edge->to));
	const char *why = NULL;

	if (is_firm)
		likelier = likelier_end(edge, time_ms, &why);
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++)
		has_own[i] = ends[i]->summary &&
			     explanation_find_cause(explanation, ends[i]);
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		double weight = ends[i] == likelier  ? WEIGHT_LOG_LIKELY_END :
				is_firm && !likelier ? WEIGHT_LOG_EITHER_END :
						       WEIGHT_DOUBTED;
		struct suspect *suspect;

		if (!ends[i]->summary || (has_own[!i] && !has_own[i]))
			continue;
		/* Of two equal ends, the one that did not answer is the first. */
		suspect = accuse(explanation, ends[i], CAUSE_SILENT_PORT,
				 weight - (double)i, time_ms, text);
		if (suspect && ends[i] == likelier)
			suspect_add_evidence(suspect, 0, "%s", why);
		else
			add_witness(suspect, witness);
	}
	free(text);
}

/* One suspect for all the ends of the edges that weigh. */
static void accuse_all(struct explanation *explanation,
		       const struct log_graph *graph, enum cause cause,
		       double weight, const char *text)
{
	const struct log_edge *first = graph->edges.at;
	struct suspect *suspect =
		accuse(explanation,
		       first->from.summary ? &first->from : &first->to, cause,
		       weight, time_of(first->error), text);

	vec_for_each(edge, &graph->edges) {
		const struct place *ends[] = { &edge->from, &edge->to };

		for (size_t i = 0;
		     suspect && edge->weight && i < ARRAY_SIZE(ends); i++)
			if (ends[i]->summary &&
			    !suspect_covers(suspect, ends[i]))
				*vec_push(&suspect->places) = *ends[i];
	}
}

const struct node_summary *suspects_from_log(struct explanation *explanation,
					     const struct log_graph *graph)
{
	const struct log_edge *first = graph->edges.at;
	const struct place *missed;
	enum witness witness;
	uint64_t timeouts_ms = 0, time_ms;

	accuse_own_faults(explanation);
	if (!first)
		return NULL;
	witness = ask_records(graph, &timeouts_ms);
	time_ms = time_of(first->error) ?: timeouts_ms;
	missed = graph->is_common ? &graph->common : &first->to;
	if (missed->summary && !explanation_find_cause(explanation, missed) &&
	    left_first(explanation, graph, missed->summary, time_ms))
		return missed->summary;
	if (graph->is_common && missed->summary)
		accuse_common_end(explanation, graph, witness, time_ms);
	else if (first->error->meaning == MEANS_NEVER_REACHED)
		accuse_all(explanation, graph, CAUSE_PATH,
			   explanation_find_cause(explanation, NULL) ?
				   WEIGHT_DOUBTED :
				   WEIGHT_LOG_EITHER_END,
			   format_path("the log says that %s never reached %s",
				       name_of(&first->from),
				       name_of(&first->to)));
	else if (graph->apart >= MANY_APART && first->to.summary)
		accuse_all(
			explanation, graph, CAUSE_FABRIC, WEIGHT_DOUBTED,
			"the log's earliest failures are between many hosts, and share no end");
	else if (graph->apart < MANY_APART)
		accuse_both_ends(explanation, first, witness, time_ms);
	return NULL;
}
