// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs the test between two hosts, rail by rail. */
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "reader/reader.h"
#include "selftest/crossed.h"
#include "selftest/judge_rails.h"
#include "selftest/meet.h"
#include "selftest/ports.h"
#include "selftest/session.h"
#include "selftest/two_hosts.h"
#include "source/table.h"
#include "track/tracker.h"

enum {
	/* A reading of the host gets this part of the time, up to the limit. */
	READINGS_PER_SHARE = 8,
	READING_MS = 5000,
};

static uint64_t reading_ms(uint64_t share_ms)
{
	return MAX(MIN(share_ms / READINGS_PER_SHARE, READING_MS), 1);
}

bool rails_make_terms(const struct run_config *config,
		      const struct selftest_request *request,
		      struct rails_terms *terms)
{
	const struct reader_options options = {
		.selection = &config->selection,
		.timeout_ms = reading_ms(config->timeout_ms),
	};
	struct host host;
	bool fits;

	reader_once(&options, FROM(HOST_NAME) | SELFTEST_SOURCES, &host);
	snprintf(terms->host, sizeof(terms->host), "%s", host.name ?: "");
	fits = selftest_list_ports(config, &host, terms);
	host_free(&host);

	terms->wanted = request->wanted;
	terms->gates = request->gates;
	terms->duration_ms = request->duration_ms;
	for (enum finding_code code = 0; code < FINDING_CODES; code++)
		if (config->policy.severities[code] != SEVERITY_OK)
			terms->severities[terms->severity_count++] =
				(struct configured_severity){
					code, config->policy.severities[code]
				};
	return fits;
}

/* Only the rail's own port is read, so a stuck sibling costs it no time. */
static void read_port(struct tracker *tracker, uint64_t timeout_ms,
		      struct host *host)
{
	const struct reader_options options = { .selection =
							&tracker->selection,
						.timeout_ms = timeout_ms };
	source_set counters = sources_for(USE_CHECK) &
			      sources_of_period(PERIOD_EVERY_ROUND) &
			      ~sources_of_scope(SCOPE_HOST);

	reader_once(&options, SELFTEST_SOURCES | counters, host);
	tracker_update(tracker, host);
}

static bool test_rail(const struct run_config *config, struct peer *peer,
		      struct rail *rail, uint64_t share_ms)
{
	const struct rails *rails = peer->rails;
	struct selftest test = rail->test;
	struct selftest_end *end = &test.ends[rails->side];
	struct selector port = { end->device, end->port, false };
	struct tracker tracker = { .selection.only = { &port, 1, 1 },
				   .lifetimes = config->policy.lifetimes };
	struct supervision job = {
		.test = &test,
		.duration_ms =
			MAX(rails->terms[0].duration_ms, rails->terms[1].duration_ms) ?:
				SELFTEST_DURATION_MS,
		/* The rest is for the second reading, and to swap the results. */
		.deadline = deadline_after(share_ms - 2 * reading_ms(share_ms)),
		.waiter = peer->waiter,
		.peer = peer,
	};
	struct host host;
	bool found, good;

	read_port(&tracker, reading_ms(share_ms), &host);
	test.end = rails->side;
	found = selftest_find_end(&test, &host);
	host_free(&host);

	good = session_test_rail(&job, rail);
	if (good && found) {
		read_port(&tracker, reading_ms(share_ms), &host);
		judge_rail_errors(end, &host, &tracker.sample, &config->policy,
				  &rail->errors[rails->side]);
		host_free(&host);
	}
	tracker_free(&tracker);
	return good && session_swap_errors(peer, rail);
}

/* Each gets an equal share of the time that is left, so a dead one starves none. */
static void test_rails(const struct run_config *config, struct peer *peer)
{
	size_t waiting = 0;

	vec_for_each(rail, &peer->rails->list)
		waiting += rail->test.outcome == SELFTEST_RUNNING;
	for (struct rail *rail = peer->rails->list.at; waiting; rail++)
		if (rail->test.outcome == SELFTEST_RUNNING &&
		    !test_rail(config, peer, rail,
			       deadline_left(peer->deadline) / waiting--))
			return;
	crossed_search(peer);
}

int rails_run(const struct run_config *config,
	      const struct selftest_request *request, struct rails *rails)
{
	struct meeting meeting = { .place = request->place,
				   .token = request->token };
	const char *error = resolve(request->host, request->port,
				    request->deadline, &meeting.addresses);
	struct waiter waiter;
	struct peer peer = { .rails = rails,
			     .waiter = &waiter,
			     .deadline = request->deadline,
			     .fd = -1 };

	if (error) {
		rails_stop(rails, FINDING_PEER_FAILED, "cannot look up %s: %s",
			   request->place, error);
		return 0;
	}
	waiter_start(&waiter);
	if ((request->listens ? meet_listen : meet_call)(&peer, &meeting) &&
	    session_begin(&peer))
		test_rails(config, &peer);
	if (peer.fd >= 0)
		close(peer.fd);
	waiter_finish(&waiter);
	return waiter.caught;
}
