// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Looks for the far end of each rail whose own two ports do not reach each other.
 *
 * On isolated rails, two cables that are swapped break both. The caller's port of one then
 * shares a link with the listener's port of the other. Their IP addresses are of different
 * subnets, so the probes use addresses that hold on any link.
 */
#include "base/clock.h"
#include "selftest/crossed.h"
#include "selftest/session.h"

enum {
	MIN_LEFT_MS = 2000,
	/* So many rails in a row that lead nowhere are a dead switch, whose every probe takes seconds. */
	MAX_DEAD_ENDS = 2,
};

enum probe_result {
	PROBE_PASSED,
	PROBE_FAILED,
	PROBE_UNKNOWN,
};

static bool is_cut_off(const struct selftest *test)
{
	return test->outcome == SELFTEST_FAILED && test->addressed &&
	       (test->step == SELFTEST_CONNECT || test->step == SELFTEST_SMALL);
}

/* The two clocks differ, and both hosts must decide alike. */
static bool both_have_time(struct peer *peer)
{
	bool has_time = deadline_left(peer->deadline) >= MIN_LEFT_MS;
	struct message message = { .type = MESSAGE_SYNC, .count = has_time };

	return !peer->rails->problem && peer_swap(peer, &message) && has_time &&
	       message.count;
}

static enum probe_result probe(struct peer *peer, const struct rail *callers,
			       const struct rail *listeners)
{
	struct rail rail = { .test = { .ends = { callers->test.ends[0],
						 listeners->test.ends[1] },
				       .between_hosts = true,
				       .is_probe = true,
				       .wanted = callers->test.wanted } };
	struct selftest test;

	rail.test.wanted.gid_index = NUMBER_UNKNOWN;
	test = rail.test;
	if (!both_have_time(peer) ||
	    !session_test_rail(
		    &(struct supervision){
			    .test = &test,
			    .deadline = deadline_after(
				    deadline_left(peer->deadline) / 2),
			    .waiter = peer->waiter,
			    .peer = peer },
		    &rail))
		return PROBE_UNKNOWN;
	if (rail.test.outcome == SELFTEST_PASSED)
		return PROBE_PASSED;
	return is_cut_off(&rail.test) ? PROBE_FAILED : PROBE_UNKNOWN;
}

static bool is_worth_a_probe(const struct rails *rails, const struct rail *rail,
			     const struct rail *other)
{
	vec_for_each(it, &rails->list)
		if (it->crossed_with == other)
			return false;
	return other != rail && is_cut_off(&other->test);
}

static const struct rail *find_partner(struct peer *peer,
				       const struct rail *rail)
{
	const struct rails *rails = peer->rails;

	/* Most often two are swapped, so one that leads to this rail comes first. */
	for (int round = 0; round < 2; round++)
		vec_for_each(other, &rails->list)
			if ((other->crossed_with == rail) == !round &&
			    is_worth_a_probe(rails, rail, other) &&
			    probe(peer, rail, other) == PROBE_PASSED)
				return other;
	return NULL;
}

void crossed_search(struct peer *peer)
{
	unsigned int dead_ends = 0;

	vec_for_each(rail, &peer->rails->list) {
		const struct rail *partner;

		if (!is_cut_off(&rail->test))
			continue;
		partner = find_partner(peer, rail);
		/* If its own partner answers too, all are on one link, and an address is at fault. */
		if (partner && probe(peer, rail, rail) == PROBE_FAILED)
			rail->crossed_with = partner;
		dead_ends = rail->crossed_with ? 0 : dead_ends + 1;
		if (dead_ends == MAX_DEAD_ENDS)
			return;
	}
}
