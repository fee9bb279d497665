// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The conversation with a peer that has been met. */
#include <sys/param.h>

#include "base/clock.h"
#include "selftest/pairing.h"
#include "selftest/session.h"

bool session_begin(struct peer *peer)
{
	struct rails *rails = peer->rails;
	struct message message = { .type = MESSAGE_TERMS,
				   .terms = rails->terms[rails->side] };
	uint64_t deadline;

	message.terms.left_ms = deadline_left(peer->deadline);
	if (!peer_swap(peer, &message))
		return false;
	rails->terms[!rails->side] = message.terms;
	rails->met = true;
	deadline = deadline_after(message.terms.left_ms);
	peer->deadline = MIN(peer->deadline, deadline);
	return pairing_plan(rails);
}

static bool swap_results(struct supervision *job)
{
	struct message message = { .type = MESSAGE_RESULT,
				   .result = *job->test };

	if (job->peer->rails->problem || job->waiter->caught)
		return peer_give_up(job->peer, "the peer was lost");
	if (!peer_send(job->peer, &message))
		return false;
	/* What its test sent before it learned that ours had stopped is void. */
	while (job->peers_result.outcome == SELFTEST_RUNNING) {
		if (!peer_await(job->peer, &message))
			return false;
		if (message.type == MESSAGE_RESULT)
			job->peers_result = message.result;
	}
	return true;
}

/* Work also fails when the peer's process dies, and that is not the rail's fault. */
static bool stands_alone(const struct selftest *test)
{
	return test->outcome == SELFTEST_CORRUPT ||
	       test->outcome == SELFTEST_ABSENT ||
	       (test->outcome == SELFTEST_FAILED &&
		test->step < SELFTEST_CONNECT);
}

bool session_test_rail(struct supervision *job, struct rail *rail)
{
	unsigned int side = job->peer->rails->side;
	const struct selftest *results[2];

	if (job->test->outcome == SELFTEST_RUNNING)
		selftest_supervise(job);
	if (!swap_results(job)) {
		if (stands_alone(job->test)) {
			rail->test = *job->test;
			rail->test.addressed = false;
		}
		return false;
	}
	results[side] = job->test;
	results[!side] = &job->peers_result;
	pairing_merge(rail, results);
	return true;
}

bool session_swap_errors(struct peer *peer, struct rail *rail)
{
	unsigned int side = peer->rails->side;
	struct message message = { .type = MESSAGE_ERRORS,
				   .errors = rail->errors[side] };

	if (!peer_swap(peer, &message))
		return false;
	rail->errors[!side] = message.errors;
	return true;
}
