// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs a traffic test step by step. */
#include <errno.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "selftest/gid.h"
#include "selftest/run.h"
#include "selftest/traffic.h"

/* Both ends then fit in half of the usual memlock limit of 8 MiB. */
#define SMALL_WINDOW 32

struct run {
	const struct selftest_plan *plan;
	struct selftest *test;
	struct traffic traffic;
	struct gid_table gids[2];
	struct gid_pair pairs[GID_KINDS];
	size_t pair_count;
	unsigned int measured;
};

static void publish(struct run *run)
{
	run->plan->publish(run->test);
}

static bool is_roce(const struct endpoint *end)
{
	return end->port.link_layer == IBV_LINK_LAYER_ETHERNET;
}

static bool read_gids(struct endpoint *end, struct gid_table *table)
{
	size_t room = (size_t)end->port.gid_tbl_len * end->device.phys_port_cnt;
	struct ifaddrs *addresses;
	ssize_t count;

	table->at = xcalloc(room, sizeof(*table->at));
	count = ibv_query_gid_table(end->context, table->at, room, 0);
	if (count < 0)
		return endpoint_refused(end, "ibv_query_gid_table", count);
	table->len = count;
	if (getifaddrs(&addresses))
		return selftest_stop(end->test, SELFTEST_ABORTED,
				     "cannot list the IP addresses: %s",
				     strerror(errno));
	gid_keep_usable(table, end->facts->port.value, addresses);
	freeifaddrs(addresses);
	return table->len ||
	       selftest_stop(end->test, SELFTEST_FAILED, "%s has no %s",
			     *end->facts->netdev ? end->facts->netdev :
						   "the port",
			     is_roce(end) ? "IP address" : "GID");
}

static bool choose_address(struct run *run)
{
	struct endpoint *ends = run->traffic.ends;
	struct selftest *test = run->test;

	for (test->end = 0; test->end < 2; test->end++)
		if (endpoint_lacks_rc(&ends[test->end]))
			return selftest_stop(
				test, SELFTEST_UNSUPPORTED, "%s",
				endpoint_lacks_rc(&ends[test->end]));
	test->end = 0;
	if (is_roce(&ends[0]) != is_roce(&ends[1]))
		return selftest_stop(
			test, SELFTEST_ABORTED,
			"one port is InfiniBand and the other Ethernet");
	if (!is_roce(ends)) {
		test->ends[0].lid = number_of(ends[0].port.lid);
		test->ends[1].lid = number_of(ends[1].port.lid);
		/* One pair without GIDs. */
		run->pair_count = 1;
		if (!((ends[0].port.flags | ends[1].port.flags) &
		      IBV_QPF_GRH_REQUIRED))
			return true;
	}

	for (test->end = 0; test->end < 2; test->end++)
		if (!read_gids(&ends[test->end], &run->gids[test->end]))
			return false;
	test->end = 0;
	run->pair_count = gid_choose(run->gids, run->pairs);
	return run->pair_count ||
	       selftest_stop(test, SELFTEST_FAILED,
			     "the two ports have no kind of address in common");
}

static void use_gid(struct endpoint *end, const struct ibv_gid_entry *gid)
{
	end->gid = gid;
	if (!gid)
		return;
	end->facts->gid_index = number_of(gid->gid_index);
	gid_format(&gid->gid, end->facts->gid);
	/* It may be a VLAN on the port's own netdev. */
	if (gid->ndev_ifindex)
		if_indextoname(gid->ndev_ifindex, end->facts->netdev);
}

/* Linux ignores IPv4 between its own netdevs by default, so IPv6 gets a try. */
static bool connect_ends(struct run *run)
{
	struct endpoint *ends = run->traffic.ends;
	int err = 0;

	for (size_t i = 0; i < run->pair_count; i++) {
		use_gid(&ends[0], run->pairs[i].ends[0]);
		use_gid(&ends[1], run->pairs[i].ends[1]);
		publish(run);
		err = endpoint_connect(&ends[0], &ends[1]) ?:
			      endpoint_connect(&ends[1], &ends[0]);
		if (!err) {
			run->test->address_fell_back = i;
			run->test->routed_ipv6 = run->pairs[i].routed_ipv6;
			return true;
		}
	}
	return endpoint_refused(ends, "ibv_modify_qp", err);
}

static bool move_each_way(struct run *run, uint32_t size)
{
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++)
		if (!traffic_once(&run->traffic, op, size))
			return false;
	return true;
}

static uint32_t larger_mtu(const struct selftest *test)
{
	return MAX(test->ends[0].mtu_bytes.value,
		   test->ends[1].mtu_bytes.value);
}

static bool move_small(struct run *run)
{
	return move_each_way(run, 1) && move_each_way(run, 64);
}

static bool move_full_mtu(struct run *run)
{
	const struct selftest_end *ends = run->test->ends;

	/* Some receivers take packets above their MTU, and jobs cannot count on it. */
	return move_each_way(run, larger_mtu(run->test)) &&
	       (ends[0].mtu_bytes.value == ends[1].mtu_bytes.value ||
		selftest_stop(run->test, SELFTEST_FAILED,
			      "one port sent more than the other's MTU"));
}

static bool move_large(struct run *run)
{
	return move_each_way(run, larger_mtu(run->test) + 1) &&
	       move_each_way(run, SELFTEST_MESSAGE_BYTES);
}

/* If setting up was slow, the measurements share what time is left. */
static bool measure(struct run *run,
		    bool (*one)(struct traffic *, enum selftest_op, uint64_t))
{
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++) {
		/* Two shares are for the last burst and for cleaning up. */
		unsigned int shares = 2 * SELFTEST_OPS - run->measured++ + 2;
		uint64_t share = deadline_left(run->plan->deadline) / shares;

		if (!share)
			return selftest_stop(run->test, SELFTEST_OUT_OF_TIME,
					     "no time was left");
		if (!one(&run->traffic, op, MIN(run->plan->duration_ms, share)))
			return false;
		publish(run);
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
	run->test->step = step;
	for (unsigned int end = 0; end < (steps[step].once ? 1 : 2); end++) {
		run->test->end = end;
		publish(run);
		if (steps[step].once ?
			    !steps[step].once(run) :
			    !steps[step].at_each_end(&run->traffic.ends[end]))
			return false;
	}
	return true;
}

static void choose_window(struct selftest *test)
{
	const rlim_t wanted = 4UL * TRAFFIC_MAX_WINDOW * SELFTEST_MESSAGE_BYTES;
	struct rlimit limit = {};

	getrlimit(RLIMIT_MEMLOCK, &limit);
	if (limit.rlim_cur != RLIM_INFINITY)
		test->memlock_bytes = number_of(limit.rlim_cur);
	test->window = number_of(limit.rlim_cur >= wanted ? TRAFFIC_MAX_WINDOW :
							    SMALL_WINDOW);
}

void selftest_run(struct selftest *test, const struct selftest_plan *plan)
{
	struct run run = {
		.plan = plan,
		.test = test,
		.traffic = { .test = test,
			     .ends = { { .test = test, .facts = &test->ends[0] },
				       { .test = test,
					 .facts = &test->ends[1] } },
			     .deadline = plan->deadline },
	};
	enum selftest_step step = 0;

	choose_window(test);
	while (step < SELFTEST_STEPS && run_step(&run, step))
		step++;
	if (step == SELFTEST_STEPS)
		test->outcome = SELFTEST_PASSED;
	publish(&run);

	for (int i = 0; i < 2; i++) {
		endpoint_close(&run.traffic.ends[i]);
		free(run.gids[i].at);
	}
}
