// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The timeline of a job, as most of its ports saw it. */
#include <sys/param.h>

#include "base/percentile.h"
#include "explain/merge/job_timeline.h"
#include "model/sample.h"

enum {
	/* A port with under 1/100 of a busy port's traffic takes no part in the job. */
	IDLE_PART = 100,
	TIMEOUTS_MS = 30 * 1000,
	/* Among more nodes than this, a few retransmissions on one port are chance. */
	FEW_NODES = 4,
};

static void find_extent(const struct node_summaries *summaries,
			struct job_timeline *job)
{
	struct values firsts = {}, lasts = {}, levels = {};

	vec_for_each(summary, summaries) {
		if (summary->no_data)
			continue;
		*vec_push(&firsts) = summary->first_ms;
		*vec_push(&lasts) = summary->last_ms;
		vec_for_each(port, &summary->ports)
			if (port->traffic.level)
				*vec_push(&levels) = port->traffic.level;
	}
	job->first_ms = take_percentile(&firsts, 50);
	job->last_ms = take_percentile(&lasts, 50);
	job->least_level = howmany(take_percentile(&levels, 95), IDLE_PART);
}

static void find_stop(const struct node_summaries *summaries,
		      struct job_timeline *job)
{
	struct values starts = {}, ends = {}, pauses = {}, stops = {},
		      resumes = {};

	vec_for_each(summary, summaries) {
		vec_for_each(port, &summary->ports) {
			const struct busy_period *it = &port->traffic;

			if (!job_timeline_has_port(job, port))
				continue;
			*vec_push(&starts) = it->started_ms;
			*vec_push(&ends) = it->stopped_ms ?: summary->last_ms;
			*vec_push(&pauses) = it->pause_ms;
			if (!it->stopped_ms ||
			    minus_capped(it->resumed_ms ?: summary->last_ms,
					 it->stopped_ms) <= 2 * it->pause_ms)
				continue;
			*vec_push(&stops) = it->stopped_ms;
			*vec_push(&resumes) = it->resumed_ms ?: UINT64_MAX;
		}
	}
	if (2 * stops.len >= ends.len) {
		job->stopped_ms = percentile(&stops, 50);
		job->resumed_ms = percentile(&resumes, 50);
	}
	if (job->resumed_ms == UINT64_MAX)
		job->resumed_ms = 0;
	vec_free(&stops);
	vec_free(&resumes);
	job->started_ms = take_percentile(&starts, 50);
	job->pause_ms = take_percentile(&pauses, 50);
	job->busy_until_ms = percentile(&ends, 50);
	job->spread_ms = take_percentile(&ends, 75) - job->busy_until_ms;
	/*
	 * If the typical port was busy for longer, only a minority stopped, and not
	 * the job.
	 */
	if (job->busy_until_ms > job->stopped_ms + SKEW_MS)
		job->stopped_ms = job->resumed_ms = 0;
}

/*
 * Finds when the job's timeouts began. Any cluster has stray ones, so it takes the
 * busiest 30 seconds, if they have far more than the rest of the window would put
 * there by chance.
 */
static void find_timeouts(const struct node_summaries *summaries,
			  struct job_timeline *job)
{
	struct values times = {};
	size_t best = 0, most = 0;
	bool failed = summaries->len <= FEW_NODES;
	double by_chance;

	vec_for_each(summary, summaries)
		vec_for_each(symptom, &summary->symptoms) {
			if (symptom->cause != CAUSE_NONE)
				continue;
			*vec_push(&times) = symptom->time_ms;
			failed |= !symptom_is_small_surge(symptom);
		}
	values_sort(&times);
	for (size_t first = 0, end = 0; first < times.len; first++) {
		while (end < times.len &&
		       times.at[end] <= times.at[first] + TIMEOUTS_MS)
			end++;
		if (end - first > most) {
			most = end - first;
			best = first;
		}
	}
	by_chance = (double)(times.len - most) * TIMEOUTS_MS /
		    (double)(minus_capped(job->last_ms, job->first_ms) + 1);
	if (most && ((most == times.len && (failed || most > 1)) ||
		     (double)most >= 3 + 4 * by_chance))
		job->timeouts_ms = times.at[best + most / 4];
	vec_free(&times);
}

void job_timeline_find(const struct node_summaries *summaries,
		       struct job_timeline *job)
{
	*job = (struct job_timeline){};
	find_extent(summaries, job);
	find_stop(summaries, job);
	find_timeouts(summaries, job);
}
