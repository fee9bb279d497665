// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Runs a traffic test step by step. Between hosts, both run the same steps, each
 * for its own end, and swap what the other needs to know.
 */
#include <errno.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "selftest/address.h"
#include "selftest/numa.h"
#include "selftest/run.h"
#include "selftest/traffic.h"
#include "selftest/ud.h"

struct run {
	const struct channel *channel;
	struct selftest *test;
	uint64_t duration_ms;
	struct rc_test traffic;
	struct ifaddrs *addresses;
	struct path path;
	unsigned int measured;
	cpu_set_t allowed_cpus;
};

/* At each end that is on this host. */
static bool at_each_end(struct run *run, bool (*call)(struct endpoint *end))
{
	for (unsigned int end = 0; end < 2; end++) {
		if (!channel_is_here(run->channel, end))
			continue;
		run->test->end = end;
		channel_publish(run->channel);
		numa_move_near(run->test->ends[end].device, &run->allowed_cpus);
		if (!call(&run->traffic.ends[end]))
			return false;
	}
	run->test->end = run->channel->side;
	numa_move_near(run->test->ends[run->test->end].device,
		       &run->allowed_cpus);
	return true;
}

static void use_addresses(struct run *run, const struct gid_pair *pair)
{
	for (unsigned int i = 0; i < 2; i++) {
		struct endpoint *end = &run->traffic.ends[i];

		end->gid = pair->ends[i];
		end->pkey = run->path.pkeys[i];
		if (channel_is_here(run->channel, i))
			address_note(end, run->addresses);
	}
}

static bool swap_offers(struct run *run)
{
	struct endpoint *ends = run->traffic.ends;
	struct message message = { .type = MESSAGE_OFFER,
				   .offer = ends[run->channel->side].offer };

	if (!channel_swap(run->channel, &message))
		return false;
	ends[!run->channel->side].offer = message.offer;
	return true;
}

static bool swap_queues(struct run *run)
{
	struct endpoint *ends = run->traffic.ends;
	struct message message = { .type = MESSAGE_QUEUE,
				   .queue = ends[run->channel->side].queue };

	if (!channel_swap(run->channel, &message))
		return false;
	ends[!run->channel->side].queue = message.queue;
	return true;
}

static bool choose_address(struct run *run)
{
	struct endpoint *ends = run->traffic.ends;
	struct offer *const offers[] = { &ends[0].offer, &ends[1].offer };
	bool good;

	if (!at_each_end(run, endpoint_check_transport))
		return false;
	if (getifaddrs(&run->addresses))
		return selftest_stop(run->test, SELFTEST_ABORTED,
				     "cannot list the IP addresses: %s",
				     strerror(errno));
	for (unsigned int i = 0; i < 2; i++)
		if (channel_is_here(run->channel, i) &&
		    !address_offer(&ends[i], run->addresses))
			return false;
	if (run->test->between_hosts && !swap_offers(run))
		return false;
	good = path_choose(run->test, offers, &run->path);
	use_addresses(run, run->path.pairs);
	run->test->addressed = true;
	return good;
}

/* Linux ignores IPv4 between its own netdevs by default, so IPv6 gets a try. */
static bool connect_on_one_host(struct run *run)
{
	struct endpoint *ends = run->traffic.ends;
	const char *verb = NULL;
	int err = 0;

	for (size_t i = 0; i < run->path.pair_count; i++) {
		if (i && !at_each_end(run, endpoint_create_queues))
			return false;
		use_addresses(run, &run->path.pairs[i]);
		channel_publish(run->channel);
		err = endpoint_connect(&ends[0], &ends[1], &verb) ?:
			      endpoint_connect(&ends[1], &ends[0], &verb);
		if (!err) {
			run->test->address_fell_back = i;
			run->test->routed_ipv6 = run->path.pairs[i].routed_ipv6;
			return true;
		}
	}
	return endpoint_refused(ends, verb, err);
}

static bool connect_to_peer(struct run *run)
{
	struct endpoint *own = &run->traffic.ends[run->channel->side];
	const char *verb;
	int err;

	if (!swap_queues(run))
		return false;
	err = endpoint_connect(own, &run->traffic.ends[!run->channel->side],
			       &verb);
	return !err || endpoint_refused(own, verb, err);
}

static bool connect_ends(struct run *run)
{
	return (run->test->between_hosts ? connect_to_peer(run) :
					   connect_on_one_host(run)) &&
	       (run->test->transport != SELFTEST_UD ||
		at_each_end(run, ud_start));
}

/* Between hosts, the two ends take turns to post each operation. */
static unsigned int turns(const struct run *run)
{
	unsigned int ops = 0;

	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++)
		ops += selftest_has_op(run->test, op);
	return ops << run->test->between_hosts;
}

static enum selftest_op take_turn(struct run *run, unsigned int turn)
{
	run->traffic.near = run->test->between_hosts && turn % 2;
	return turn >> run->test->between_hosts;
}

static bool move_each_way(struct run *run, uint32_t size)
{
	for (unsigned int turn = 0; turn < turns(run); turn++)
		if (!traffic_once(&run->traffic, take_turn(run, turn), size))
			return false;
	return true;
}

static bool move_small(struct run *run)
{
	return move_each_way(run, 1) && move_each_way(run, 64);
}

static bool move_full_mtu(struct run *run)
{
	uint32_t a = run->traffic.ends[0].offer.mtu_bytes;
	uint32_t b = run->traffic.ends[1].offer.mtu_bytes;

	if (a != b && run->test->transport == SELFTEST_UD)
		return selftest_stop(
			run->test, SELFTEST_FAILED,
			"one port's datagrams are above the other's MTU");
	/* Some receivers take packets above their MTU, and jobs cannot count on it. */
	return move_each_way(run, MAX(a, b)) &&
	       (a == b ||
		selftest_stop(run->test, SELFTEST_FAILED,
			      "one port sent more than the other's MTU"));
}

static bool move_large(struct run *run)
{
	return move_each_way(run, run->traffic.ends->offer.mtu_bytes + 1) &&
	       move_each_way(run, SELFTEST_MESSAGE_BYTES);
}

/* If setting up was slow, the measurements share what time is left. */
static bool measure(struct run *run,
		    bool (*one)(struct rc_test *, enum selftest_op, uint64_t))
{
	uint64_t ms = run->duration_ms >> run->test->between_hosts;

	for (unsigned int turn = 0; turn < turns(run); turn++) {
		/* Two shares are for the last burst and for cleaning up. */
		unsigned int shares = 2 * turns(run) - run->measured++ + 2;
		uint64_t share = deadline_left(run->channel->deadline) / shares;

		if (!share)
			return selftest_stop(run->test, SELFTEST_OUT_OF_TIME,
					     "no time was left");
		if (!one(&run->traffic, take_turn(run, turn), MIN(ms, share)))
			return false;
		channel_publish(run->channel);
	}
	return true;
}

static bool measure_latency(struct run *run)
{
	return measure(run, traffic_latency);
}

static bool measure_bandwidth(struct run *run)
{
	return measure(run, traffic_bandwidth);
}

static const struct step {
	/* One or the other. */
	bool (*at_each_end)(struct endpoint *end);
	bool (*once)(struct run *run);
} steps[SELFTEST_STEPS] = {
	[SELFTEST_OPEN] = { .at_each_end = endpoint_open },
	[SELFTEST_PORT] = { .at_each_end = endpoint_query },
	[SELFTEST_PD] = { .at_each_end = endpoint_allocate_pd },
	[SELFTEST_ADDRESS] = { .once = choose_address },
	[SELFTEST_MEMORY] = { .at_each_end = endpoint_register },
	[SELFTEST_QUEUES] = { .at_each_end = endpoint_create_queues },
	[SELFTEST_CONNECT] = { .once = connect_ends },
	[SELFTEST_SMALL] = { .once = move_small },
	[SELFTEST_FULL_MTU] = { .once = move_full_mtu },
	[SELFTEST_LARGE] = { .once = move_large },
	[SELFTEST_LATENCY] = { .once = measure_latency },
	[SELFTEST_BANDWIDTH] = { .once = measure_bandwidth },
	[SELFTEST_CLEAN_UP] = { .at_each_end = endpoint_close },
};

static bool run_step(struct run *run, enum selftest_step step)
{
	if (!selftest_has_step(run->test, step))
		return true;
	run->test->step = step;
	if (steps[step].at_each_end)
		return at_each_end(run, steps[step].at_each_end);
	run->test->end = run->channel->side;
	channel_publish(run->channel);
	return steps[step].once(run);
}

static void choose_window(struct selftest *test)
{
	const rlim_t wanted =
		4UL * SELFTEST_MAX_WINDOW * SELFTEST_MESSAGE_BYTES;
	struct rlimit limit = {};

	getrlimit(RLIMIT_MEMLOCK, &limit);
	if (limit.rlim_cur != RLIM_INFINITY)
		test->memlock_bytes = number_of(limit.rlim_cur);
	test->window =
		number_of(limit.rlim_cur >= wanted ? SELFTEST_MAX_WINDOW :
						     SELFTEST_MIN_WINDOW);
}

void selftest_run(const struct channel *channel, uint64_t duration_ms)
{
	struct selftest *test = channel->test;
	struct run run = {
		.channel = channel,
		.test = test,
		.duration_ms = duration_ms,
		.traffic = { .channel = channel,
			     .ends = { { .test = test, .facts = &test->ends[0] },
				       { .test = test,
					 .facts = &test->ends[1] } } },
	};
	enum selftest_step step = 0;

	choose_window(test);
	sched_getaffinity(0, sizeof(run.allowed_cpus), &run.allowed_cpus);
	while (step < SELFTEST_STEPS && run_step(&run, step))
		step++;
	if (step == SELFTEST_STEPS)
		test->outcome = SELFTEST_PASSED;
	channel_publish(channel);

	for (int i = 0; i < 2; i++)
		endpoint_close(&run.traffic.ends[i]);
	if (run.addresses)
		freeifaddrs(run.addresses);
}
