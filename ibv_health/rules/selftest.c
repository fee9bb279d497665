// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Findings from a traffic test. */
#include <errno.h>
#include <inttypes.h>

#include "base/parse.h"
#include "rules/selftest.h"

static const struct {
	enum finding_code code;
	const char *words; /* after the step's; NULL to leave the step out */
} outcomes[] = {
	[SELFTEST_FAILED] = { FINDING_SELFTEST_FAILED, "failed" },
	[SELFTEST_CORRUPT] = { FINDING_DATA_CORRUPT, "failed" },
	[SELFTEST_ABSENT] = { FINDING_NO_DEVICES, NULL },
	[SELFTEST_UNSUPPORTED] = { FINDING_RC_UNSUPPORTED, NULL },
	[SELFTEST_OUT_OF_TIME] = { FINDING_SELFTEST_INCOMPLETE, "did not end" },
	[SELFTEST_ABORTED] = { FINDING_SELFTEST_INCOMPLETE, "was given up" },
};

/* The likely cause of a failure: in a loopback too, or only across a link. */
static const struct {
	const char *always, *across;
} advice[SELFTEST_STEPS] = {
	[SELFTEST_PORT] = { .always = "Run ibv_health check for the cause." },
	[SELFTEST_ADDRESS] = { .always =
				       "Each port's netdev needs an address, both IPv4 or both IPv6: ip address add ADDRESS/PREFIX dev NETDEV" },
	[SELFTEST_CONNECT] = { .across =
				       "The ports do not reach each other: check cables, VLANs and routes. IPv4 within one host also needs accept_local=1, and rp_filter 0 or 2." },
	[SELFTEST_SMALL] = { .across =
				     "Packets do not get through: check the cables, the switch, and any filter on RoCE's UDP port 4791." },
	[SELFTEST_FULL_MTU] = { .across =
					"Small messages pass, so something between the ports has a smaller MTU: check the switch." },
	[SELFTEST_LARGE] = { .across =
				     "The link loses packets: see its counters with ibv_health watch." },
	[SELFTEST_BANDWIDTH] = { .across =
					 "The link loses packets under load: check flow control, and the counters with ibv_health watch." },
};

static void advise_failure(const struct selftest *test, struct finding *finding)
{
	const struct selftest_end *a = &test->ends[0], *b = &test->ends[1];
	const char *usual = advice[test->step].always ?:
				    test->loopback    ? NULL :
							advice[test->step].across;

	if (test->step == SELFTEST_FULL_MTU &&
	    a->mtu_bytes.value != b->mtu_bytes.value)
		finding_advise(
			finding,
			"The MTUs differ: %" PRIu64 " on %s and %" PRIu64
			" on %s. Make them the same: on RoCE with ip link set NETDEV mtu BYTES, on InfiniBand in the subnet manager.",
			a->mtu_bytes.value, a->device, b->mtu_bytes.value,
			b->device);
	else if (test->memlock_bytes.known && test->step < SELFTEST_CONNECT &&
		 (test->error == ENOMEM ||
		  (test->error == EPERM && test->step == SELFTEST_MEMORY)))
		finding_advise(
			finding,
			"RLIMIT_MEMLOCK is %" PRIu64
			" KiB, and the test locks more than %" PRIu64
			" KiB. Raise it: ulimit -l unlimited, or LimitMEMLOCK=infinity for a service.",
			test->memlock_bytes.value / 1024,
			2 * test->window.value * SELFTEST_MESSAGE_BYTES / 1024);
	else if (test->step == SELFTEST_SMALL && !test->loopback &&
		 test->routed_ipv6)
		finding_advise(
			finding,
			"Linux keeps traffic between its own global IPv6 addresses off the link. Give both netdevs an IPv4 or a link-local address, and try again.");
	else if (usual)
		finding_advise(finding, "%s", usual);
}

static void judge_outcome(const struct selftest *test, struct report *report)
{
	const struct selftest_end *end = &test->ends[test->end];
	const char *words = outcomes[test->outcome].words;
	char *step =
		words ? xasprintf("%s %s: ", selftest_step_text(test->step),
				  words) :
			NULL;
	struct finding *finding =
		report_add(report, outcomes[test->outcome].code,
			   *end->device ? end->device : NULL, end->port,
			   "%s%s%s", step ?: "", test->detail,
			   test->outcome == SELFTEST_UNSUPPORTED ?
				   ", so no data was moved" :
				   "");

	free(step);
	if (test->outcome == SELFTEST_FAILED)
		advise_failure(test, finding);
	else if (test->outcome == SELFTEST_ABORTED)
		finding_advise(finding, "This says nothing about the device.");
	else if (test->outcome == SELFTEST_ABSENT && *end->device)
		finding_advise(
			finding,
			"ibv_health lists the devices and their ports; ibv_health doctor says why one is missing.");
}

static void judge_figures(const struct selftest *test, enum selftest_op op,
			  const struct selftest_gates *gates,
			  struct report *report)
{
	const struct selftest_figures *figures = &test->figures[op];
	const struct selftest_end *end = test->ends;

	if (figures->bits_per_second.known &&
	    figures->bits_per_second.value < gates->min_mbps * 1000000)
		report_add(report, FINDING_BANDWIDTH_LOW, end->device,
			   end->port,
			   "%s moved %.3f Gb/s, expected at least %s",
			   selftest_op_text(op),
			   figures->bits_per_second.value / 1e9,
			   format_gbps(gates->min_mbps));
	if (gates->max_latency_ns &&
	    figures->median_ns.value > gates->max_latency_ns)
		report_add(report, FINDING_LATENCY_HIGH, end->device, end->port,
			   "%s took a median of %.2f us, expected at most %g",
			   selftest_op_text(op), figures->median_ns.value / 1e3,
			   gates->max_latency_ns / 1e3);
}

void judge_selftest(const struct selftest *test,
		    const struct selftest_gates *gates, struct report *report)
{
	if (test->outcome != SELFTEST_PASSED)
		judge_outcome(test, report);
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++)
		judge_figures(test, op, gates, report);
	if (test->address_fell_back)
		report_add(
			report, FINDING_GID_FALLBACK, test->ends->device,
			test->ends->port,
			"the preferred addresses did not connect, so the test used %s",
			test->ends->gid);
}
