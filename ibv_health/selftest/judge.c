// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Findings from a traffic test. */
#include <errno.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "selftest/judge.h"
#include "selftest/traits.h"

static const struct {
	enum finding_code code;
	const char *words; /* after the step's; NULL to leave the step out */
} outcomes[SELFTEST_OUTCOMES] = {
	[SELFTEST_FAILED] = { FINDING_SELFTEST_FAILED, "failed" },
	[SELFTEST_CORRUPT] = { FINDING_DATA_CORRUPT, "failed" },
	[SELFTEST_ABSENT] = { FINDING_NO_DEVICES, NULL },
	[SELFTEST_UNSUPPORTED] = { FINDING_RC_UNSUPPORTED, NULL },
	[SELFTEST_OUT_OF_TIME] = { FINDING_SELFTEST_INCOMPLETE, "did not end" },
	[SELFTEST_ABORTED] = { FINDING_SELFTEST_INCOMPLETE, "was given up" },
	[SELFTEST_DESERTED] = { FINDING_SELFTEST_INCOMPLETE, "did not end" },
	[SELFTEST_UNPAIRED] = { FINDING_RAIL_UNPAIRED, NULL },
};

/* The likely cause of a failure: in a loopback too, or only across a link. */
static const struct {
	const char *always, *across;
} advice[SELFTEST_STEPS] = {
	[SELFTEST_PORT] = { .always = "Run ibv_health check for the cause." },
	[SELFTEST_ADDRESS] = { .always =
				       "Both ports need a partition in common. On RoCE each netdev needs an address, both IPv4 or both IPv6: ip address add ADDRESS/PREFIX dev NETDEV" },
	[SELFTEST_CONNECT] = { .across =
				       "The ports do not reach each other: check cables, VLANs and routes." },
	[SELFTEST_SMALL] = { .across =
				     "Packets do not get through: check the cables, the switch, and any filter on RoCE's UDP port 4791." },
	[SELFTEST_FULL_MTU] = { .across =
					"Small messages pass, so something between the ports has a smaller MTU: check the switch." },
	[SELFTEST_LARGE] = { .across =
				     "The link loses packets: see its counters with ibv_health watch." },
	[SELFTEST_LATENCY] = { .across =
				       "The link loses packets: see its counters with ibv_health watch." },
	[SELFTEST_BANDWIDTH] = { .across =
					 "The link loses packets under load: check flow control, and the counters with ibv_health watch." },
};

/* A difference is the cause if the test failed at this step. */
static const struct {
	enum selftest_step step;
	const char *advice;
} remedies[TRAITS] = {
	[TRAIT_LINK_LAYER] = { SELFTEST_ADDRESS,
			       "Name the ports in the order in which they pair." },
	[TRAIT_SUBNET] = { SELFTEST_STEPS,
			   "Unless a router joins them, an address is wrong or the ports are of different rails." },
	[TRAIT_MTU] = { SELFTEST_FULL_MTU,
			"Make them the same: on RoCE with ip link set NETDEV mtu BYTES, on InfiniBand in the subnet manager." },
	[TRAIT_GID_TYPE] = { SELFTEST_ADDRESS,
			     "Give both netdevs the same kind of address, or choose with --gid-index." },
	[TRAIT_PKEY] = { SELFTEST_ADDRESS,
			 "Put both ports in one partition, in the subnet manager." },
};

static const char *end_name(const struct selftest *test, unsigned int end)
{
	return test->between_hosts ? selftest_host_text(test->ends[end].host) :
				     test->ends[end].device;
}

struct finding *report_add_end(struct report *report, enum finding_code code,
			       const struct selftest *test, unsigned int end,
			       const char *message)
{
	const struct selftest_end *at = &test->ends[end];
	const char *device = *at->device ? at->device : NULL;

	if (!test->between_hosts)
		return report_add(report, code, device, at->port, "%s",
				  message);
	return report_add(report, code, device, at->port, "on %s: %s",
			  end_name(test, end), message);
}

struct finding *report_add_path(struct report *report, enum finding_code code,
				const struct selftest *test, const char *fmt,
				...)
{
	const struct selftest_end *end = test->ends;
	struct finding *finding;
	char *message;
	va_list ap;

	va_start(ap, fmt);
	message = xvasprintf(fmt, ap);
	va_end(ap);
	if (test->between_hosts)
		finding = report_add(report, code, end->device, end->port,
				     "between %s and %s: %s", end_name(test, 0),
				     end_name(test, 1), message);
	else
		finding = report_add_end(report, code, test, 0, message);
	free(message);
	return finding;
}

/* Each sentence ends in a space. Returns whether one of them is the cause. */
static bool print_differences(FILE *out, const struct selftest *test)
{
	bool any = false, explained = false;

	for (enum trait trait = 0; trait < TRAITS; trait++) {
		char *a, *b;

		if (!trait_differs(test, trait))
			continue;
		a = trait_value(&test->ends[0], trait);
		b = trait_value(&test->ends[1], trait);
		fprintf(out, "The %ss differ: %s on %s and %s on %s. %s ",
			trait_text(trait), a, end_name(test, 0), b,
			end_name(test, 1), remedies[trait].advice);
		free(a);
		free(b);
		any = true;
		explained |= remedies[trait].step == test->step;
	}
	if (!any && test->step != SELFTEST_ADDRESS)
		fputs("The ends do not differ in link layer, subnet, MTU, GID type or P_Key, which leaves the path. ",
		      out);
	return explained;
}

static void print_likely_cause(FILE *out, const struct selftest *test)
{
	bool two_here = !test->loopback && !test->between_hosts;

	if (test->memlock_bytes.known && test->step < SELFTEST_CONNECT &&
	    (test->error == ENOMEM ||
	     (test->error == EPERM && test->step == SELFTEST_MEMORY)))
		fprintf(out,
			"RLIMIT_MEMLOCK is %" PRIu64
			" KiB, and the test locks more than %" PRIu64
			" KiB. Raise it: ulimit -l unlimited, or LimitMEMLOCK=infinity for a service.",
			test->memlock_bytes.value / 1024,
			(2 - test->between_hosts) * test->window.value *
				SELFTEST_MESSAGE_BYTES / 1024);
	else if (test->step == SELFTEST_SMALL && two_here && test->routed_ipv6)
		fputs("Linux keeps traffic between its own global IPv6 addresses off the link. Give both netdevs an IPv4 or a link-local address, and try again.",
		      out);
	else if (advice[test->step].always)
		fputs(advice[test->step].always, out);
	else if (advice[test->step].across && !test->loopback)
		fputs(advice[test->step].across, out);
	if (test->step == SELFTEST_CONNECT && two_here)
		fputs(" IPv4 within one host also needs accept_local=1, and rp_filter 0 or 2.",
		      out);
}

static void advise_failure(const struct selftest *test, struct finding *finding)
{
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);
	char *text;

	if (!traits_matter(test) || !print_differences(out, test))
		print_likely_cause(out, test);
	text = strbuf_close(&buf);
	if (*text)
		finding_advise(finding, "%s", text_trim(text));
	free(text);
}

/* Whether a stop is about the way between two hosts, and not about one of them. */
static bool is_about_path(const struct selftest *test)
{
	const struct selftest_end *end = &test->ends[test->end];

	if (!test->between_hosts)
		return false;
	if (test->outcome == SELFTEST_CORRUPT ||
	    test->outcome == SELFTEST_DESERTED)
		return true;
	if (!traits_matter(test))
		return false;
	/* A port may have no address at all, or no P_Key. */
	return test->step != SELFTEST_ADDRESS ||
	       (end->pkey.known && (end->lid.known || end->gid_index.known));
}

static void judge_outcome(const struct selftest *test, struct report *report)
{
	enum finding_code code = outcomes[test->outcome].code;
	const char *words = outcomes[test->outcome].words;
	char *step =
		words ? xasprintf("%s %s: ", selftest_step_text(test->step),
				  words) :
			NULL;
	char *message = xasprintf("%s%s%s", step ?: "", test->detail,
				  test->outcome == SELFTEST_UNSUPPORTED ?
					  ", so no data was moved" :
					  "");
	struct finding *finding =
		is_about_path(test) ?
			report_add_path(report, code, test, "%s", message) :
			report_add_end(report, code, test, test->end, message);

	free(message);
	free(step);
	if (test->outcome == SELFTEST_FAILED)
		advise_failure(test, finding);
	else if (test->outcome == SELFTEST_ABORTED)
		finding_advise(finding, "This says nothing about the device.");
	else if (test->outcome == SELFTEST_ABSENT && finding->device)
		finding_advise(
			finding,
			"ibv_health lists the devices and their ports; ibv_health doctor says why one is missing.");
}

static void judge_figures(const struct selftest *test, enum selftest_op op,
			  const struct selftest_gates *gates,
			  struct report *report)
{
	const struct selftest_figures figures = selftest_figures(test, op);

	if (figures.bits_per_second.known &&
	    figures.bits_per_second.value / 1000000 < gates->min_mbps)
		report_add_path(report, FINDING_BANDWIDTH_LOW, test,
				"%s moved %.3f Gb/s, expected at least %s",
				selftest_op_text(op),
				figures.bits_per_second.value / 1e9,
				format_gbps(gates->min_mbps));
	if (gates->max_latency_ns &&
	    figures.median_ns.value > gates->max_latency_ns)
		report_add_path(
			report, FINDING_LATENCY_HIGH, test,
			"%s took a median of %.2f us, expected at most %g",
			selftest_op_text(op), figures.median_ns.value / 1e3,
			gates->max_latency_ns / 1e3);
}

/* What a pass does not show. */
static void judge_what_passed(const struct selftest *test,
			      struct report *report)
{
	struct number a = test->ends[0].first_pkey,
		      b = test->ends[1].first_pkey;

	if (a.known && b.known && !test->wanted.pkey.known &&
	    !pkey_full_members(a.value, b.value))
		report_add_path(
			report, FINDING_DEFAULT_PKEY_FAILS, test,
			"it passed with the P_Key 0x%04" PRIx64
			", but a job takes those at index 0, and 0x%04" PRIx64
			" cannot talk to 0x%04" PRIx64,
			test->ends->pkey.value, a.value, b.value);
	if (test->loopback)
		report_add_path(
			report, FINDING_CABLE_UNTESTED, test,
			"a loopback passes even if the link drops every packet");
}

void judge_selftest(const struct selftest *test,
		    const struct selftest_gates *gates, struct report *report)
{
	if (test->outcome != SELFTEST_PASSED)
		judge_outcome(test, report);
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++)
		judge_figures(test, op, gates, report);
	if (test->lost_datagrams)
		report_add_path(report, FINDING_DATAGRAMS_LOST, test,
				"%" PRIu64 " of %" PRIu64
				" datagrams did not arrive, expected all to",
				test->lost_datagrams, test->datagrams);
	if (test->outcome == SELFTEST_PASSED)
		judge_what_passed(test, report);
	if (test->address_fell_back)
		report_add_path(
			report, FINDING_GID_FALLBACK, test,
			"the preferred addresses did not connect, so the test used %s",
			test->ends->gid);
}
