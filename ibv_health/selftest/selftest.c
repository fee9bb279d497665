// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The words for a traffic test's steps and operations, and its outcome. */
#include "selftest/selftest.h"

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

const char *selftest_transport_name(enum selftest_transport transport)
{
	static const char *const names[SELFTEST_TRANSPORTS] = {
		[SELFTEST_RC] = "rc",
		[SELFTEST_UD] = "ud",
	};

	return names[transport];
}

const char *selftest_host_text(const char *host)
{
	return *host ? host : "an unnamed host";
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

bool selftest_has_step(const struct selftest *test, enum selftest_step step)
{
	if (test->is_probe)
		return step <= SELFTEST_SMALL;
	return step != SELFTEST_LARGE || test->transport != SELFTEST_UD;
}

bool selftest_has_op(const struct selftest *test, enum selftest_op op)
{
	return op == SELFTEST_SEND ||
	       (test->transport != SELFTEST_UD && !test->is_probe);
}

enum selftest_op selftest_main_op(const struct selftest *test)
{
	return test->transport == SELFTEST_UD ? SELFTEST_SEND : SELFTEST_WRITE;
}

struct selftest_figures selftest_figures(const struct selftest *test,
					 enum selftest_op op)
{
	const struct selftest_figures *a = &test->ends[0].figures[op];
	const struct selftest_figures *b = &test->ends[1].figures[op];
	struct selftest_figures worse =
		b->median_ns.value > a->median_ns.value ? *b : *a;

	worse.bits_per_second = a->bits_per_second;
	if (b->bits_per_second.known &&
	    (!a->bits_per_second.known ||
	     b->bits_per_second.value < a->bits_per_second.value))
		worse.bits_per_second = b->bits_per_second;
	return worse;
}

struct number selftest_bits_per_second(const struct selftest *test)
{
	return selftest_figures(test, selftest_main_op(test)).bits_per_second;
}

struct number selftest_rate_mbps(const struct selftest *test)
{
	struct number a = test->ends[0].rate_mbps, b = test->ends[1].rate_mbps;

	if (!a.known || !b.known)
		return NUMBER_UNKNOWN;
	return a.value < b.value ? a : b;
}
