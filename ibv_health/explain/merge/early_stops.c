// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The symptoms that only a comparison shows: a port or a record that stops early. */
#include <sys/param.h>

#include "base/parse.h"
#include "explain/merge/early_stops.h"
#include "model/sample.h"

enum {
	/*
	 * With no timeouts and no --peer to point at it, a port must stop this long
	 * before the others.
	 */
	LONE_LEAD_MS = 12 * 1000,
	LONE_SILENCE_MS = 30 * 1000, /* if it then goes on */
	NEAR_MS = 60 * 1000,
	/*
	 * If more hosts than this fall silent with no error, they have finished
	 * their work.
	 */
	MAX_LONE_HOSTS = 2,
};

static void find_record_stop(const struct job_timeline *job,
			     const struct node_summary *summary,
			     struct symptoms *symptoms)
{
	uint64_t others_ms = MIN(job->last_ms, summary->due_ms);
	struct symptom *symptom;

	if (others_ms <= summary->last_ms + 2 * summary->interval_ms + SKEW_MS)
		return;
	symptom = symptoms_add(symptoms, CAUSE_HOST, WEIGHT_RECORD_ENDS, NULL,
			       NUMBER_UNKNOWN, summary->last_ms);
	symptom->text =
		xasprintf("its record stops, while the others' go on for %s",
			  format_duration(others_ms - summary->last_ms));
}

static bool is_near(uint64_t time_ms, uint64_t stopped_ms, uint64_t until_ms)
{
	return time_ms + 2ULL * SKEW_MS >= stopped_ms && time_ms <= until_ms;
}

/* Returns whether it has a symptom of its own, and notes its timeouts. */
static bool is_accounted_for(const struct node_summary *summary,
			     const struct port_summary *port, uint64_t until_ms,
			     bool *timed_out)
{
	uint64_t stopped_ms = port->traffic.stopped_ms;

	vec_for_each(symptom, &summary->symptoms) {
		if (!place_covers(symptom->device, symptom->port, port->device,
				  port->port) ||
		    !is_near(symptom->end_ms ?: until_ms, stopped_ms,
			     UINT64_MAX))
			continue;
		if (symptom->cause == CAUSE_NONE)
			*timed_out |= symptom->from_ms <= stopped_ms + NEAR_MS;
		else if (symptom->weight >= WEIGHT_FIRM &&
			 symptom->from_ms <= until_ms)
			return true;
	}
	return false;
}

static bool was_closed(const struct node_summary *summary,
		       const struct port_summary *port)
{
	uint64_t stopped_ms = port->traffic.stopped_ms;

	vec_for_each(user, &summary->users)
		if (!strcmp(user->device, port->device) &&
		    is_near(user->closed_ms, stopped_ms, stopped_ms + SKEW_MS))
			return true;
	return false;
}

static bool stops_as_a_whole(const struct job_timeline *job,
			     const struct node_summary *summary,
			     uint64_t stopped_ms)
{
	vec_for_each(port, &summary->ports)
		if (job_timeline_has_port(job, port) &&
		    (!port->traffic.stopped_ms ||
		     port->traffic.stopped_ms > stopped_ms + SKEW_MS))
			return false;
	return true;
}

/* While their own traffic still went on, so that no error of a clock explains it. */
static bool others_timed_out(const struct explanation *explanation,
			     const struct node_summary *own,
			     uint64_t stopped_ms, uint64_t others_ms)
{
	vec_for_each(summary, explanation->summaries)
		vec_for_each(symptom, &summary->symptoms)
			if (summary != own && symptom->cause == CAUSE_NONE &&
			    is_near(symptom->time_ms, stopped_ms,
				    minus_capped(others_ms, SKEW_MS)))
				return true;
	return false;
}

static void find_silence(const struct explanation *explanation,
			 const struct job_timeline *job,
			 const struct place *place,
			 const struct port_summary *port,
			 struct symptoms *symptoms)
{
	const struct busy_period *it = &port->traffic;
	bool again = job->resumed_ms && it->stopped_ms > job->resumed_ms;
	uint64_t others_ms = again ? job->last_ms : job->busy_until_ms;
	uint64_t until_ms =
		MIN(others_ms, it->resumed_ms ?: place->summary->last_ms);
	uint64_t lead_ms = minus_capped(until_ms, it->stopped_ms);
	uint64_t habit_ms = MAX(it->pause_ms, job->pause_ms);
	uint64_t least_ms = 2 * (again ? 0 : job->spread_ms) + habit_ms;
	bool timed_out = false, witnessed, closed, may_be_clock;
	struct symptom *symptom;

	if (!it->stopped_ms || lead_ms < SKEW_MS ||
	    is_accounted_for(place->summary, port, until_ms + SKEW_MS,
			     &timed_out))
		return;
	closed = was_closed(place->summary, port);
	witnessed = timed_out || explanation_names(explanation, place) ||
		    is_near(job->timeouts_ms, it->stopped_ms,
			    MAX(until_ms, it->stopped_ms) + NEAR_MS);
	if (witnessed)
		least_ms += SKEW_MS + place->summary->interval_ms;
	else
		least_ms = 2 * least_ms + place->summary->interval_ms +
			   (it->resumed_ms ? LONE_SILENCE_MS : LONE_LEAD_MS);
	/* A port that began late, as for a checkpoint, may well stop early. */
	if (lead_ms < least_ms ||
	    (!timed_out && it->started_ms > job->started_ms + LONE_LEAD_MS) ||
	    (closed && !timed_out))
		return;
	may_be_clock = !explanation_names(explanation, place) &&
		       stops_as_a_whole(job, place->summary, it->stopped_ms) &&
		       !it->resumed_ms &&
		       !others_timed_out(explanation, place->summary,
					 it->stopped_ms, others_ms);
	if (may_be_clock)
		timed_out = witnessed = false;
	symptom = symptoms_add(symptoms, CAUSE_SILENT_PORT,
			       timed_out ? WEIGHT_SILENT_WITH_TIMEOUTS :
			       witnessed ? WEIGHT_SILENT_WITNESSED :
					   WEIGHT_SILENT_ALONE,
			       port->device, port->port, it->stopped_ms);
	/*
	 * The fault may be one usual pause older than the port's last traffic
	 * suggests.
	 */
	symptom->from_ms = minus_capped(it->stopped_ms,
					place->summary->interval_ms + habit_ms);
	symptom->end_ms = it->resumed_ms;
	symptom->text = xasprintf(
		until_ms == it->resumed_ms ?
			"its traffic stopped for %s, while the others' went on%s" :
			"its traffic stopped %s before the others'%s",
		format_duration(lead_ms),
		may_be_clock ? ", unless its clock is that far behind" :
		closed	     ? ", and its process closed the device" :
			       "");
}

static bool is_lone(const struct symptom *symptom)
{
	return symptom->cause == CAUSE_SILENT_PORT &&
	       symptom->weight == WEIGHT_SILENT_ALONE;
}

void early_stops_find(const struct explanation *explanation,
		      const struct job_timeline *job, struct symptoms *lists)
{
	const struct node_summaries *summaries = explanation->summaries;
	size_t lone_hosts = 0;

	for (size_t i = 0; i < summaries->len; i++) {
		const struct node_summary *summary = &summaries->at[i];
		bool lone = false;

		if (summary->no_data)
			continue;
		find_record_stop(job, summary, &lists[i]);
		vec_for_each(port, &summary->ports)
			if (job_timeline_has_port(job, port))
				find_silence(explanation, job,
					     &(struct place){ summary,
							      port->device,
							      port->port },
					     port, &lists[i]);
		vec_for_each(symptom, &lists[i])
			lone |= is_lone(symptom);
		lone_hosts += lone;
	}
	for (size_t i = 0; lone_hosts > MAX_LONE_HOSTS && i < summaries->len;
	     i++)
		vec_remove_if(symptom, &lists[i], is_lone(symptom),
			      symptom_free(symptom));
}
