// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Weighs each symptom by its place in the job's timeline, and finds each port's first. */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "explain/merge/scoring.h"
#include "model/sample.h"

enum {
	/* Retries and timeouts keep a job alive for about this long after a fault. */
	GRACE_MS = 45 * 1000,
	FADE_MS = 120 * 1000,
	STALE_MS = 5 * 60 * 1000,
	/* Symptoms this close on one device are one fault. */
	CHAIN_MS = 30 * 1000,
	BOOT_MS = 120 * 1000,
};

static bool within(uint64_t time_ms, const struct symptom *symptom)
{
	return time_ms && time_ms + SKEW_MS >= symptom->from_ms &&
	       (!symptom->end_ms || time_ms <= symptom->end_ms + SKEW_MS);
}

static void doubt(struct scored_symptom *scored, double factor, const char *why)
{
	scored->weight *= factor;
	if (factor < DOUBT_MENTIONED && !scored->doubt)
		scored->doubt = why;
}

/* A fault that lasts may have stalled the job long before anything timed out. */
static double least_factor(const struct job_timeline *job,
			   const struct symptom *symptom)
{
	if (symptom->end_ms)
		return DOUBT_OUTLIVED_ENDED;
	if (symptom->cause == CAUSE_HOST && !job->timeouts_ms)
		return DOUBT_OUTLIVED_HOST;
	return DOUBT_OUTLIVED_LASTING;
}

static void weigh_timing(const struct job_timeline *job,
			 struct scored_symptom *scored)
{
	const struct symptom *symptom = scored->symptom;
	bool resumed = job->resumed_ms && symptom->from_ms > job->resumed_ms;
	uint64_t stopped_ms = resumed ? 0 : job->stopped_ms;
	uint64_t trouble_ms = stopped_ms, went_on_ms;

	if (stopped_ms && symptom->from_ms > stopped_ms + SKEW_MS) {
		doubt(scored,
		      symptom->cause == CAUSE_HOST ? 0 : DOUBT_AFTER_STOP,
		      "the job's traffic had stopped before it");
		return;
	}
	if (job->timeouts_ms + SKEW_MS >= symptom->from_ms)
		trouble_ms = MIN(job->timeouts_ms, stopped_ms ?: UINT64_MAX);
	else if (job->timeouts_ms)
		doubt(scored, DOUBT_AFTER_TIMEOUTS,
		      "other ports' timeouts had begun before it");
	if (!trouble_ms && job->least_level)
		trouble_ms = job->last_ms;
	went_on_ms = minus_capped(
		trouble_ms,
		(symptom->end_ms ?: symptom->time_ms + GRACE_MS) + GRACE_MS);
	scored->is_stale = went_on_ms > STALE_MS;
	doubt(scored,
	      fmax(least_factor(job, symptom),
		   1 / (1 + (double)went_on_ms / FADE_MS)),
	      "the job's traffic went on long after it");
}

static void weigh_traffic(const struct job_timeline *job,
			  struct scored_symptom *scored)
{
	const struct symptom *symptom = scored->symptom;
	bool used = false;

	vec_for_each(port, &scored->place.summary->ports) {
		if (!place_covers(symptom->device, symptom->port, port->device,
				  port->port))
			continue;
		used |= job_timeline_has_port(job, port);
		scored->stopped_traffic |=
			job_timeline_has_port(job, port) &&
			symptom->cause != CAUSE_SILENT_PORT &&
			!symptom_is_small_surge(symptom) &&
			within(port->traffic.stopped_ms, symptom) &&
			port->traffic.stopped_ms <= symptom->time_ms + GRACE_MS;
	}
	if (!used && job->least_level && symptom->kind != SYMPTOM_AMBIGUOUS)
		doubt(scored, DOUBT_IDLE_PORT,
		      "it carried none of the job's traffic");
	scored->weight += scored->stopped_traffic ? BONUS_STOPPED_TRAFFIC : 0;
}

static void add_scored(const struct explanation *explanation,
		       const struct job_timeline *job,
		       const struct node_summary *summary,
		       const struct symptom *symptom,
		       struct scored_ports *ports)
{
	struct scored_symptom scored = { .place = { summary, symptom->device,
						    symptom->port },
					 .symptom = symptom,
					 .weight = symptom->weight };
	bool named = explanation_names(explanation, &scored.place);
	size_t matches = 0;

	if (symptom->kind == SYMPTOM_AMBIGUOUS && !named &&
	    !within(job->timeouts_ms, symptom) &&
	    !(symptom->cause == CAUSE_HOST && symptom->weight >= WEIGHT_FIRM &&
	      within(job->stopped_ms, symptom)))
		return;
	vec_for_each(port, &summary->ports) {
		if (!text_equal(port->device, symptom->device))
			continue;
		/*
		 * The port's own copy of the name lasts longer than that of an
		 * early stop.
		 */
		scored.place.device = port->device;
		/* A device with one port is that port. */
		if (!symptom->port.known && port->port.known)
			scored.place.port =
				matches++ ? NUMBER_UNKNOWN : port->port;
	}
	scored.witnessed =
		named ||
		(job->timeouts_ms + SKEW_MS >= symptom->from_ms &&
		 job->timeouts_ms <=
			 (symptom->end_ms ?: symptom->time_ms) + GRACE_MS);
	if (symptom->cause != CAUSE_NONE) {
		weigh_timing(job, &scored);
		if (!scored.weight)
			return;
		if (symptom->device)
			weigh_traffic(job, &scored);
		scored.weight += named ? BONUS_PEER : 0;
	}
	*vec_push(&ports->scored) = scored;
}

/*
 * A host that restarts takes its ports down and up, so their symptoms of that time
 * are dropped.
 */
static void set_aside_restart(struct scored_ports *ports, size_t first)
{
	struct scored_symptom *begin = ports->scored.at + first;
	struct scored_symptom *end = ports->scored.at + ports->scored.len;

	for (const struct scored_symptom *host = begin; host < end; host++) {
		const struct symptom *stop = host->symptom;
		const char *device = NULL;
		bool several = false;

		if (stop->cause != CAUSE_HOST)
			continue;
		for (const struct scored_symptom *it = begin; it < end; it++) {
			if (!it->place.device ||
			    it->symptom->cause == CAUSE_NONE ||
			    it->symptom->time_ms + CHAIN_MS < stop->time_ms ||
			    it->symptom->time_ms > stop->time_ms)
				continue;
			several |= device && strcmp(device, it->place.device);
			device = it->place.device;
		}
		for (struct scored_symptom *it = begin; it < end; it++)
			if (it->place.device &&
			    it->symptom->cause != CAUSE_NONE &&
			    it->symptom->time_ms + (several ? CHAIN_MS : 0) >
				    stop->time_ms &&
			    it->symptom->time_ms <=
				    (stop->end_ms ?: stop->time_ms) + BOOT_MS &&
			    (stop->kind != SYMPTOM_AMBIGUOUS || several))
				it->weight = 0;
	}
}

static int compare_scored(const void *a, const void *b)
{
	const struct scored_symptom *x = a, *y = b;
	int order = ORDER(x->place.summary, y->place.summary);

	order = order ?:
			strverscmp(x->place.device ?: "",
				   y->place.device ?: "");
	order = order ?: ORDER(x->place.port.known, y->place.port.known);
	order = order ?: ORDER(x->place.port.value, y->place.port.value);
	order = order ?: ORDER(x->symptom->time_ms, y->symptom->time_ms);
	return order ?: strcmp(x->symptom->text, y->symptom->text);
}

static bool belongs_to(const struct scored_symptom *scored,
		       const struct port_symptoms *port)
{
	const struct place *a = &scored->place, *b = &port->scored->place;

	return a->summary == b->summary &&
	       !strcmp(a->device ?: "", b->device ?: "") &&
	       (!b->port.known || number_same(a->port, b->port));
}

/* Whether a symptom can have brought the main one about, or is its beginning. */
static bool leads_up_to(const struct symptom *symptom,
			const struct symptom *main)
{
	return symptom->cause <= main->cause &&
	       symptom->kind != SYMPTOM_AMBIGUOUS &&
	       symptom->weight >= WEIGHT_PRECURSOR &&
	       symptom->from_ms <= main->time_ms + SKEW_MS &&
	       (symptom->end_ms ?: symptom->time_ms) + CHAIN_MS >=
		       main->from_ms;
}

static void choose_main(struct port_symptoms *port)
{
	const struct scored_symptom *end = port->scored + port->count,
				    *heaviest = NULL;

	for (const struct scored_symptom *it = port->scored; it < end; it++)
		if (it->symptom->cause != CAUSE_NONE &&
		    (!heaviest || it->weight > heaviest->weight))
			heaviest = it;
	port->main = heaviest;
	if (!heaviest)
		return;
	port->weight = heaviest->weight;
	for (const struct scored_symptom *it = port->scored; it < end; it++)
		if (it->symptom->cause < port->main->symptom->cause &&
		    leads_up_to(it->symptom, heaviest->symptom))
			port->main = it;
	port->time_ms = port->main->symptom->time_ms;
	for (const struct scored_symptom *it = port->scored; it < end; it++)
		if (it->symptom->cause == port->main->symptom->cause &&
		    leads_up_to(it->symptom, port->main->symptom))
			port->time_ms =
				MIN(port->time_ms, it->symptom->time_ms);
}

void score_symptoms(const struct explanation *explanation,
		    const struct job_timeline *job,
		    const struct symptoms *early_stops,
		    struct scored_ports *ports)
{
	vec_for_each(summary, explanation->summaries) {
		size_t first = ports->scored.len;

		vec_for_each(symptom, &summary->symptoms)
			add_scored(explanation, job, summary, symptom, ports);
		vec_for_each(symptom,
			     &early_stops[summary - explanation->summaries->at])
			add_scored(explanation, job, summary, symptom, ports);
		if (ports->scored.len > first)
			set_aside_restart(ports, first);
	}
	vec_remove_if(scored, &ports->scored, !scored->weight, (void)0);
	vec_sort(&ports->scored, compare_scored);
	vec_for_each(scored, &ports->scored) {
		if (!ports->len ||
		    !belongs_to(scored, &ports->at[ports->len - 1]))
			vec_push(ports)->scored = scored;
		ports->at[ports->len - 1].count++;
	}
	vec_for_each(port, ports)
		choose_main(port);
}

void scored_ports_free(struct scored_ports *ports)
{
	vec_free(&ports->scored);
	free(ports->at);
}
