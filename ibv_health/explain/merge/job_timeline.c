// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The course of a job, as most of its ports saw it. */
#include <sys/param.h>

#include "explain/merge/job_timeline.h"
#include "model/sample.h"

enum {
	/* A port with less than this part of a busy one's traffic only idles. */
	IDLE_PART = 100,
	TIMEOUTS_MS = 30 * 1000,
	/* Among more nodes, one port's retransmissions are no event. */
	FEW_NODES = 4,
};

struct values {
	uint64_t *at;
	size_t len, cap;
};

static int compare_values(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Of two in the middle, the larger; 0 if there is none. */
static uint64_t percentile(struct values *values, unsigned int percent)
{
	vec_sort(values, compare_values);
	return values->len ? values->at[values->len * percent / 100] : 0;
}

static uint64_t take_percentile(struct values *values, unsigned int percent)
{
	uint64_t value = percentile(values, percent);

	vec_free(values);
	return value;
}

static void find_extent(const struct accounts *accounts, struct course *course)
{
	struct values firsts = {}, lasts = {}, levels = {};

	vec_for_each(account, accounts) {
		if (account->no_data)
			continue;
		*vec_push(&firsts) = account->first_ms;
		*vec_push(&lasts) = account->last_ms;
		vec_for_each(port, &account->ports)
			if (port->traffic.level)
				*vec_push(&levels) = port->traffic.level;
	}
	course->first_ms = take_percentile(&firsts, 50);
	course->last_ms = take_percentile(&lasts, 50);
	course->least_level = howmany(take_percentile(&levels, 95), IDLE_PART);
}

static void find_stop(const struct accounts *accounts, struct course *course)
{
	struct values starts = {}, ends = {}, pauses = {}, stops = {},
		      resumes = {};

	vec_for_each(account, accounts) {
		vec_for_each(port, &account->ports) {
			const struct traffic *it = &port->traffic;

			if (!course_has_port(course, port))
				continue;
			*vec_push(&starts) = it->started_ms;
			*vec_push(&ends) = it->stopped_ms ?: account->last_ms;
			*vec_push(&pauses) = it->pause_ms;
			if (!it->stopped_ms ||
			    minus_capped(it->resumed_ms ?: account->last_ms,
					 it->stopped_ms) <= 2 * it->pause_ms)
				continue;
			*vec_push(&stops) = it->stopped_ms;
			*vec_push(&resumes) = it->resumed_ms ?: UINT64_MAX;
		}
	}
	if (2 * stops.len >= ends.len) {
		course->stopped_ms = percentile(&stops, 50);
		course->resumed_ms = percentile(&resumes, 50);
	}
	if (course->resumed_ms == UINT64_MAX)
		course->resumed_ms = 0;
	vec_free(&stops);
	vec_free(&resumes);
	course->started_ms = take_percentile(&starts, 50);
	course->pause_ms = take_percentile(&pauses, 50);
	course->busy_until_ms = percentile(&ends, 50);
	course->spread_ms = take_percentile(&ends, 75) - course->busy_until_ms;
	/* One port of two that falls silent is not the job. */
	if (course->busy_until_ms > course->stopped_ms + SKEW_MS)
		course->stopped_ms = course->resumed_ms = 0;
}

/* Any cluster has stray timeouts. Those of a failure come together. */
static void find_timeouts(const struct accounts *accounts,
			  struct course *course)
{
	struct values times = {};
	size_t best = 0, most = 0;
	bool failed = accounts->len <= FEW_NODES;
	double by_chance;

	vec_for_each(account, accounts)
		vec_for_each(sign, &account->signs) {
			if (sign->cause != CAUSE_NONE)
				continue;
			*vec_push(&times) = sign->time_ms;
			failed |= !sign_is_small_surge(sign);
		}
	vec_sort(&times, compare_values);
	for (size_t first = 0, end = 0; first < times.len; first++) {
		while (end < times.len &&
		       times.at[end] <= times.at[first] + TIMEOUTS_MS)
			end++;
		if (end - first > most) {
			most = end - first;
			best = first;
		}
	}
	by_chance =
		(double)(times.len - most) * TIMEOUTS_MS /
		(double)(minus_capped(course->last_ms, course->first_ms) + 1);
	if (most && ((most == times.len && (failed || most > 1)) ||
		     (double)most >= 3 + 4 * by_chance))
		course->timeouts_ms = times.at[best + most / 4];
	vec_free(&times);
}

void course_find(const struct accounts *accounts, struct course *course)
{
	*course = (struct course){};
	find_extent(accounts, course);
	find_stop(accounts, course);
	find_timeouts(accounts, course);
}
