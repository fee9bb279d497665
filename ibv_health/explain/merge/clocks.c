// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Finds the nodes whose clocks are wrong. A node on which the job stopped early may be
 * its cause; one on which it also began that much early has another time.
 */
#include <sys/param.h>

#include "base/parse.h"
#include "base/percentile.h"
#include "explain/merge/clocks.h"
#include "explain/merge/job_timeline.h"

enum {
	LEAST_NODES = 3,
	/* Two offsets so close are one. */
	AGREE_MS = 3000,
};

enum landmark {
	JOB_OPENED,
	TRAFFIC_BEGAN,
	TRAFFIC_STOPPED,
	JOB_CLOSED,
	ASKED,
	LANDMARKS
};

/* Those of one phase can move together for a reason other than the clock. */
static const int phases[LANDMARKS] = { 0, 0, 1, 1, 2 };

static void find_landmarks(const struct node_summary *summary,
			   uint64_t times[LANDMARKS])
{
	const struct port_summary *busiest = summary->ports.at;
	const struct device_user *last = NULL;

	if (summary->no_data)
		return;
	vec_for_each(port, &summary->ports)
		if (port->traffic.level > busiest->traffic.level)
			busiest = port;
	if (busiest &&
	    busiest->traffic.started_ms > summary->first_ms + AGREE_MS)
		times[TRAFFIC_BEGAN] = busiest->traffic.started_ms;
	times[TRAFFIC_STOPPED] = busiest ? busiest->traffic.stopped_ms : 0;
	vec_for_each(user, &summary->users)
		if (!last || user->opened_ms > last->opened_ms)
			last = user;
	times[JOB_OPENED] = last && !last->opened_earlier ? last->opened_ms : 0;
	times[JOB_CLOSED] = last ? last->closed_ms : 0;
	/* Unless the window ended before, that is the node's present. */
	times[ASKED] =
		summary->due_ms != summary->until_ms ? summary->due_ms : 0;
}

/* 0 unless most nodes agree on it. */
static uint64_t usual_time(uint64_t (*times)[LANDMARKS], size_t count,
			   size_t with_data, enum landmark landmark)
{
	struct values values = {};
	size_t near = 0;
	uint64_t usual;

	for (size_t i = 0; i < count; i++)
		if (times[i][landmark])
			*vec_push(&values) = times[i][landmark];
	usual = percentile(&values, 50);
	vec_for_each(value, &values)
		near += times_apart(*value, usual) <= SKEW_MS;
	vec_free(&values);
	return 2 * near > with_data ? usual : 0;
}

/* How far its clock is ahead, or 0. */
static int64_t find_offset(const uint64_t own[LANDMARKS],
			   const uint64_t usual[LANDMARKS])
{
	for (int a = 0; a < LANDMARKS; a++) {
		for (int b = a + 1; b < LANDMARKS; b++) {
			int64_t x = (int64_t)(own[a] - usual[a]),
				y = (int64_t)(own[b] - usual[b]);

			if (own[a] && usual[a] && own[b] && usual[b] &&
			    phases[a] != phases[b] &&
			    llabs(x - y) <= AGREE_MS &&
			    MIN(llabs(x), llabs(y)) > SKEW_MS)
				return (x + y) / 2;
		}
	}
	return 0;
}

#define MOVE(by_ms, ...) move((uint64_t *[]){ __VA_ARGS__, NULL }, by_ms)

static void move(uint64_t *const *times, int64_t by_ms)
{
	for (; *times; times++)
		if (**times)
			**times = MAX((int64_t) * *times + by_ms, 1);
}

static void move_summary(struct node_summary *summary, int64_t by_ms)
{
	MOVE(by_ms, &summary->due_ms, &summary->first_ms, &summary->last_ms);
	vec_for_each(port, &summary->ports) {
		struct transport_summary *it = &port->transport;

		MOVE(by_ms, &port->traffic.started_ms,
		     &port->traffic.stopped_ms, &port->traffic.resumed_ms,
		     &it->timeouts_ms, &it->duplicates_ms, &it->gave_up_ms,
		     &it->unanswered_ms, &it->rejected_ms, &it->too_long_ms,
		     &it->loss.from_ms, &it->loss.to_ms);
	}
	vec_for_each(symptom, &summary->symptoms)
		MOVE(by_ms, &symptom->from_ms, &symptom->time_ms,
		     &symptom->end_ms);
	vec_for_each(fault, &summary->faults)
		MOVE(by_ms, &fault->since_ms, &fault->end_ms);
	vec_for_each(user, &summary->users)
		MOVE(by_ms, &user->opened_ms, &user->closed_ms);
	vec_for_each(version, &summary->reported)
		MOVE(by_ms, &version->time_ms);
}

void clocks_correct(struct node_summaries *summaries)
{
	uint64_t(*times)[LANDMARKS] =
		xcalloc(summaries->len + 1, sizeof(*times));
	uint64_t usual[LANDMARKS];
	size_t with_data = 0;

	for (size_t i = 0; i < summaries->len; i++) {
		find_landmarks(&summaries->at[i], times[i]);
		with_data += !summaries->at[i].no_data;
	}
	for (enum landmark landmark = 0; landmark < LANDMARKS; landmark++)
		usual[landmark] =
			usual_time(times, summaries->len, with_data, landmark);
	for (size_t i = 0; with_data >= LEAST_NODES && i < summaries->len;
	     i++) {
		struct node_summary *summary = &summaries->at[i];
		int64_t ahead_ms = find_offset(times[i], usual);

		if (!ahead_ms)
			continue;
		move_summary(summary, -ahead_ms);
		summary->has_wrong_clock = true;
		strings_add(
			&summary->limits,
			xasprintf(
				"its clock seems to be %s %s the others', so its times are moved by that",
				format_duration((llabs(ahead_ms) + 500) / 1000 *
						1000),
				ahead_ms > 0 ? "ahead of" : "behind"));
	}
	free(times);
}
