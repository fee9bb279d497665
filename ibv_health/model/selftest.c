// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The words for a traffic test's steps and operations, and its outcome. */
#include "model/selftest.h"

struct words {
	const char *name, *text;
};

static const struct words steps[SELFTEST_STEPS] = {
	[SELFTEST_OPEN] = { "open_device", "opening the device" },
	[SELFTEST_PORT] = { "query_port", "checking the port" },
	[SELFTEST_PD] = { "allocate_pd", "allocating a protection domain" },
	[SELFTEST_ADDRESS] = { "choose_address", "choosing an address" },
	[SELFTEST_MEMORY] = { "register_memory", "registering memory" },
	[SELFTEST_QUEUES] = { "create_queues", "creating the queues" },
	[SELFTEST_CONNECT] = { "connect", "connecting the queue pairs" },
	[SELFTEST_SMALL] = { "small_messages", "moving small messages" },
	[SELFTEST_FULL_MTU] = { "mtu_messages", "moving full-MTU messages" },
	[SELFTEST_LARGE] = { "large_messages", "moving large messages" },
	[SELFTEST_LATENCY] = { "latency", "measuring latency" },
	[SELFTEST_BANDWIDTH] = { "bandwidth", "measuring bandwidth" },
	[SELFTEST_CLEAN_UP] = { "clean_up", "cleaning up" },
};

static const struct words ops[SELFTEST_OPS] = {
	[SELFTEST_SEND] = { "send", "send" },
	[SELFTEST_WRITE] = { "write", "RDMA write" },
	[SELFTEST_READ] = { "read", "RDMA read" },
};

const char *selftest_step_name(enum selftest_step step)
{
	return steps[step].name;
}

const char *selftest_step_text(enum selftest_step step)
{
	return steps[step].text;
}

const char *selftest_op_name(enum selftest_op op)
{
	return ops[op].name;
}

const char *selftest_op_text(enum selftest_op op)
{
	return ops[op].text;
}

bool selftest_stop(struct selftest *test, enum selftest_outcome outcome,
		   const char *fmt, ...)
{
	va_list ap;

	if (test->outcome != SELFTEST_RUNNING)
		return false;
	test->outcome = outcome;
	va_start(ap, fmt);
	vsnprintf(test->detail, sizeof(test->detail), fmt, ap);
	va_end(ap);
	return false;
}

struct number selftest_rate_mbps(const struct selftest *test)
{
	struct number a = test->ends[0].rate_mbps, b = test->ends[1].rate_mbps;

	if (!a.known || !b.known)
		return NUMBER_UNKNOWN;
	return a.value < b.value ? a : b;
}
