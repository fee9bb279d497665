// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Weighs a host's ports against what is expected of it. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/adapter_health.h"
#include "rules/baseline.h"
#include "rules/device.h"
#include "rules/drops.h"
#include "rules/gpu.h"
#include "rules/judge.h"
#include "rules/kernel_log.h"
#include "rules/missing_ports.h"
#include "rules/pcie.h"
#include "rules/siblings.h"
#include "rules/totals.h"

/* With fewer like cards than this, most of them may be without a cable on purpose. */
#define MIN_LIKE_CARDS 3

/* A port, or with none the ports of a device that could not be listed. */
struct candidate {
	const struct device *device;
	const struct port *port;
	enum port_fault fault;
	bool named; /* the configuration needs this very port */
	bool was_used; /* it has carried traffic, or an earlier reading saw it up */
	uint64_t min_rate_mbps;
	/* Two ways in which a good port can still be slow. */
	size_t differs; /* 1 more than the index of its port_differs, or 0 */
	bool starved; /* by its PCIe link */
	/* Its range in the report's findings: its own, then its counters'. */
	size_t first, counters, end;
};

struct judgement {
	const struct rule_input *input;
	const struct host *host;
	const struct policy *policy;
	const struct selection *selection;
	struct report *report;
	const struct sample *sample;
	VEC(struct candidate) candidates;
	bool has_named; /* some [port] section applies */
	bool expected, shortfall;
};

static const char *const fault_words[FAULTS] = {
	[FAULT_DOWN] = "down",
	[FAULT_DISABLED] = "disabled",
	[FAULT_NOT_ACTIVE] = "not active",
	[FAULT_SLOW] = "slow",
	[FAULT_NARROW] = "narrow",
	[FAULT_MTU] = "low MTU",
	[FAULT_LINK_LAYER] = "wrong link layer",
	[FAULT_NO_ROCE] = "without RoCE",
	[FAULT_UNUSABLE] = "unusable",
	[FAULT_UNREAD] = "unreadable",
};

static bool is_not_up(enum port_fault fault)
{
	return fault == FAULT_DOWN || fault == FAULT_DISABLED ||
	       fault == FAULT_NOT_ACTIVE;
}

static bool other_link_layer(const char *wanted, const char *found)
{
	return wanted && found && strcmp(wanted, found);
}

static struct candidate *add_candidate(struct judgement *j,
				       const struct device *device,
				       const struct port *port,
				       enum port_fault fault)
{
	struct candidate *candidate = vec_push(&j->candidates);

	candidate->device = device;
	candidate->port = port;
	candidate->fault = fault;
	candidate->first = candidate->counters = candidate->end =
		j->report->findings.len;
	return candidate;
}

/* Returns NULL for a port of a link layer that is not asked about. */
static struct candidate *consider_port(struct judgement *j,
				       const struct device *device,
				       const struct port *port,
				       enum port_fault shared)
{
	const struct overrides *given = &j->policy->given;
	const struct expected_port section =
		policy_for_port(j->policy, device->name, port->num);
	bool named = section.device &&
		     !other_link_layer(given->minimums.link_layer,
				       section.minimums.link_layer);
	struct minimums minimums = j->policy->minimums;
	struct candidate *candidate;

	if (named)
		minimums = minimums_overlay(section.minimums, minimums);
	minimums = minimums_overlay(given->minimums, minimums);
	if (!named && other_link_layer(minimums.link_layer, port->link_layer))
		return NULL;

	candidate = add_candidate(j, device, port, shared);
	candidate->named = named && !given->ports;
	candidate->min_rate_mbps = minimums.rate_mbps;
	if (shared != FAULT_UNREAD)
		candidate->fault =
			judge_port(j->host, device, port, &minimums, j->report) ?:
				shared;
	candidate->counters = j->report->findings.len;
	if (named && shared != FAULT_UNREAD && port_is_up(port))
		judge_settings(j->input, device, port, &section);
	if (candidate->fault)
		return candidate;
	/* Whoever gives a minimum has said what is fast enough. */
	if (!minimums.rate_mbps && !minimums.lanes &&
	    judge_against_likes(j->host, device, port, j->report))
		candidate->differs = j->report->findings.len;
	candidate->starved = !port_is_nominal(device, port) &&
			     pcie_starves(device, minimums.rate_mbps);
	return candidate;
}

static void note_unlisted_ports(struct judgement *j,
				const struct device *device,
				enum port_fault shared)
{
	bool none = !device->port_count.known ||
		    (!device->ports.len && !j->selection->only.len);
	struct finding *finding;

	if (!none && !device->ports_incomplete)
		return;
	add_candidate(j, device, NULL, FAULT_UNREAD);
	if (shared == FAULT_UNREAD)
		return;
	finding = report_add(j->report, FINDING_PORT_UNREADABLE, device->name,
			     NUMBER_UNKNOWN, "%s ports could not be read",
			     device->ports.len ? "some of its" : "its");
	if (j->host->from_text)
		finding_advise(
			finding,
			"The text is cut short, or is from ibstat -s: save all of ibstat's output.");
}

static bool was_used(const struct port *port, const struct port_sample *ps)
{
	vec_for_each(counter, &port->counters)
		if (counter->info->role != ROLE_NONE && counter->reading.value)
			return true;
	return ps && ps->ever_up;
}

/* Reports the remembered rises of one port, or of the device's own counters. */
static void report_rises(struct judgement *j, const struct device *device,
			 struct number port)
{
	vec_for_each(fault, &j->sample->faults) {
		const struct finding *rise = &fault->finding;

		if (finding_is_rise(rise) && number_same(rise->port, port) &&
		    text_equal(rise->device, device->name))
			*vec_push(&j->report->findings) = finding_copy(rise);
	}
}

static void judge_errors(struct judgement *j, const struct device *device,
			 const struct port *port)
{
	report_rises(j, device, number_of(port->num));
	judge_saturation(device, port, j->report);
	if (!j->sample->has_past)
		judge_totals(device, port, j->report);
}

static void consider_network_port(struct judgement *j,
				  const struct device *device,
				  const struct port *port,
				  enum port_fault shared)
{
	const struct port_sample *ps = port_samples_find(
		&j->sample->ports, device->name, number_of(port->num));
	struct candidate *candidate = consider_port(j, device, port, shared);

	if (!candidate)
		return;
	candidate->was_used = was_used(port, ps);
	judge_errors(j, device, port);
	if (ps)
		judge_drops(ps, j->policy, j->sample->boot_ms, j->report);
	candidate->end = j->report->findings.len;
	if (shared == FAULT_UNREAD)
		return;
	/*
	 * A bond's faults count even on a spare port: a lost member may be why the
	 * port is spare.
	 */
	if (port_is_up(port) && (candidate->named || !j->has_named))
		judge_bond(device, port, j->report);
	if (ps)
		judge_lost_sources(j->input, device, port, ps);
}

/* Idle VFs and management devices are not judged, unless they are stuck. */
static bool is_judged(const struct device *device)
{
	vec_for_each(port, &device->ports)
		if (port_role(port) == PORT_VIRTUAL && port_is_up(port))
			return true;
	return device_has_role(device, PORT_NETWORK) ||
	       (device->read != READ_DONE && device_is_for_jobs(device));
}

static void consider_device(struct judgement *j, const struct device *device)
{
	const struct port_sample *ps = port_samples_find(
		&j->sample->ports, device->name, NUMBER_UNKNOWN);
	bool network = device_has_role(device, PORT_NETWORK);
	enum port_fault shared = FAULT_NONE;

	if (is_judged(device)) {
		shared = judge_device(j->host, j->expected && network, device,
				      j->report);
		report_rises(j, device, NUMBER_UNKNOWN);
		judge_adapter_health(j->input, device);
		if (ps && shared != FAULT_UNREAD)
			judge_lost_sources(j->input, device, NULL, ps);
	}
	if (network)
		note_unlisted_ports(j, device, shared);
	vec_for_each(port, &device->ports) {
		enum port_role role = port_role(port);

		if (role == PORT_NETWORK)
			consider_network_port(j, device, port, shared);
		else
			j->report->left_out[role]++;
		if (role == PORT_VIRTUAL && port_is_up(port))
			judge_errors(j, device, port);
	}
}

/* ": 2 down (mlx5_0/1, mlx5_3/1), 1 slow (mlx5_7/1)" */
static char *describe_faults(const struct judgement *j)
{
	const char *lead = ": ";
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	for (enum port_fault fault = FAULT_NONE + 1; fault < FAULTS; fault++) {
		size_t count = 0, shown = 0;

		vec_for_each(candidate, &j->candidates)
			count += candidate->fault == fault;
		if (!count)
			continue;
		fprintf(out, "%s%zu %s (", lead, count, fault_words[fault]);
		vec_for_each(candidate, &j->candidates) {
			if (candidate->fault != fault)
				continue;
			fprintf(out, "%s%s", shown++ ? ", " : "",
				candidate->device->name);
			if (candidate->port)
				fprintf(out, "/%u", candidate->port->num);
		}
		fputc(')', out);
		lead = ", ";
	}
	return strbuf_close(&buf);
}

/* mlx5_2 comes before mlx5_10. */
static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	return strverscmp(x->device->name, y->device->name) ?:
		       ORDER(x->port ? x->port->num : 0,
			     y->port ? y->port->num : 0);
}

static bool was_up(const struct port_samples *ports,
		   const struct candidate *candidate)
{
	vec_for_each(ps, ports)
		if (ps->up && !strcmp(ps->device, candidate->device->name) &&
		    (!candidate->port ||
		     number_is(ps->port, candidate->port->num)))
			return true;
	return false;
}

/* A busy lock can cost one round, and the port's last reading then stands. */
static bool has_missed_one_round(const struct judgement *j,
				 const struct candidate *candidate)
{
	if (candidate->fault != FAULT_UNREAD ||
	    candidate->device->read == READ_DONE)
		return false;
	vec_for_each(fault, &j->sample->faults)
		if (fault->finding.severity >= SEVERITY_UNKNOWN &&
		    (fault->finding.code == FINDING_DEVICE_TIMEOUT ||
		     fault->finding.code == FINDING_PORT_UNREADABLE) &&
		    text_equal(fault->finding.device,
			       candidate->device->name) &&
		    fault->begun_ms <= j->host->start_ms)
			return false;
	return was_up(&j->sample->ports, candidate) ||
	       was_up(&j->sample->absent, candidate);
}

static void judge_count(struct judgement *j)
{
	const struct policy *policy = j->policy;
	const char *layer = policy->given.minimums.link_layer ?:
				    policy->minimums.link_layer;
	uint64_t wanted = policy->expect_ports;
	struct report *report = j->report;
	unsigned int missed = 0;
	bool maybe_up = false;
	char *faults;

	vec_for_each(candidate, &j->candidates) {
		report->ports++;
		report->good_ports += candidate->fault == FAULT_NONE;
		missed += has_missed_one_round(j, candidate);
		maybe_up |= !is_not_up(candidate->fault);
	}
	if (j->host->unanswered)
		return;
	if (wanted == EXPECT_ALL_PORTS)
		wanted = report->ports ?: 1;
	j->shortfall = report->good_ports + missed < wanted;
	if (!j->shortfall && (maybe_up || !j->host->devices.len))
		return;

	faults = describe_faults(j);
	if (j->shortfall && wanted > report->ports)
		report_add(report, FINDING_TOO_FEW_PORTS, NULL, NUMBER_UNKNOWN,
			   "%u good port%s, expected %" PRIu64
			   "; the host has only %u%s%s%s",
			   report->good_ports, plural(report->good_ports),
			   wanted, report->ports,
			   layer ? " of link layer " : "", layer ?: "", faults);
	else if (j->shortfall)
		report_add(report, FINDING_TOO_FEW_PORTS, NULL, NUMBER_UNKNOWN,
			   "%u good port%s, expected %" PRIu64 "%s",
			   report->good_ports, plural(report->good_ports),
			   wanted, faults);
	else
		report_add(report, FINDING_TOO_FEW_PORTS, NULL, NUMBER_UNKNOWN,
			   "no %sport%s%s is up%s",
			   !report->ports && !layer ? "network " : "",
			   layer ? " of link layer " : "", layer ?: "", faults);
	free(faults);
}

static bool has_good_port(const void *context, const struct device *device)
{
	const struct judgement *j = context;
	bool judged = false;

	vec_for_each(candidate, &j->candidates) {
		if (candidate->device == device &&
		    candidate->fault == FAULT_NONE)
			return true;
		judged |= candidate->device == device;
	}
	return !judged;
}

static void make_spare(struct report *report, const struct candidate *candidate)
{
	for (size_t i = candidate->first; i < candidate->end; i++) {
		report->findings.at[i].severity = SEVERITY_NOTICE;
		if (i < candidate->counters)
			finding_advise(
				&report->findings.at[i],
				"It is spare: enough other ports are good.");
	}
}

static void make_needed(struct report *report,
			const struct candidate *candidate)
{
	for (size_t i = candidate->first; i < candidate->counters; i++)
		if (report->findings.at[i].severity != SEVERITY_NOTICE)
			report->findings.at[i].severity = SEVERITY_CRITICAL;
}

static bool is_meant_to_be_up(const struct candidate *candidate)
{
	return candidate->was_used ||
	       number_is(candidate->port->phys_state, PORT_PHYS_LINK_UP);
}

/* Takes over why. */
static void make_needed_for(struct judgement *j,
			    const struct candidate *candidate, char *why)
{
	make_needed(j->report, candidate);
	for (size_t i = candidate->first; i < candidate->counters; i++) {
		char **message = &j->report->findings.at[i].message;
		char *both = xasprintf("%s; %s", *message, why);

		free(*message);
		*message = both;
	}
	free(why);
}

/* With no expectation, the port's own past and its likes say whether it is needed. */
static void weigh_unexpected(struct judgement *j,
			     const struct candidate *candidate)
{
	struct like_cards cards;

	if (!is_not_up(candidate->fault))
		return;
	if (candidate->was_used) {
		make_needed_for(j, candidate,
				xstrdup("it has been in use since boot"));
		return;
	}
	cards = count_like_cards(j->host, candidate->device, candidate->port);
	if (cards.own_is_down && cards.all >= MIN_LIKE_CARDS &&
	    2 * cards.down > cards.all)
		make_needed_for(
			j, candidate,
			xasprintf("%zu of %zu like cards have no port up",
				  cards.down, cards.all));
}

/* A port's findings are critical if it was needed, and notices if it is spare. */
static void weigh_candidates(struct judgement *j, bool has_gpu)
{
	/* [port] sections say outright what is needed. */
	bool infer = !j->has_named || j->policy->given.ports;
	struct strings of_gpus = {};

	if (infer && has_gpu)
		gpu_find_needed(j->host, has_good_port, j, &of_gpus);
	vec_for_each(candidate, &j->candidates) {
		enum port_fault fault = candidate->fault;

		if (fault == FAULT_NONE || fault == FAULT_UNREAD ||
		    fault == FAULT_UNUSABLE)
			continue;
		if (candidate->named || j->shortfall ||
		    strings_have(&of_gpus, candidate->device->name))
			make_needed(j->report, candidate);
		else if (!j->expected)
			weigh_unexpected(j, candidate);
		else if (!(infer && is_not_up(fault) &&
			   is_meant_to_be_up(candidate)))
			make_spare(j->report, candidate);
	}
	strings_free(&of_gpus);
}

static bool can_do_without(const struct judgement *j,
			   const struct candidate *candidate)
{
	uint64_t flawless = 0;

	if (!j->expected || candidate->named)
		return false;
	vec_for_each(other, &j->candidates)
		flawless += !other->fault && !other->differs && !other->starved;
	return flawless >= j->policy->expect_ports;
}

/* Of the ports that count as good, those that are slow all the same. */
static void weigh_slow_ports(struct judgement *j)
{
	struct pcie_needs needs = {};

	vec_for_each(candidate, &j->candidates) {
		bool spare = (candidate->differs || candidate->starved) &&
			     can_do_without(j, candidate);

		if (candidate->differs && spare)
			j->report->findings.at[candidate->differs - 1].severity =
				SEVERITY_NOTICE;
		if (candidate->starved && !spare)
			*vec_push(&needs) =
				(struct pcie_need){ candidate->device,
						    candidate->min_rate_mbps };
	}
	judge_pcie(j->input, &needs);
	vec_free(&needs);
}

void judge_host(const struct rule_input *given)
{
	static const struct sample no_sample;
	const struct rule_input *input =
		&(struct rule_input){ given->host, given->policy,
				      given->selection, given->report,
				      given->sample ?: &no_sample };
	const struct host *host = input->host;
	struct policy policy = *input->policy;
	struct report *report = input->report;
	bool has_gpu = gpu_apply(input, &policy);
	struct judgement j = { .input = input,
			       .host = host,
			       .policy = &policy,
			       .selection = input->selection,
			       .report = report,
			       .sample = input->sample };

	vec_for_each(section, &policy.ports)
		j.has_named = j.has_named || section_applies(input, section);
	j.expected = policy.expect_ports || j.has_named;
	vec_for_each(device, &host->devices)
		consider_device(&j, device);
	vec_sort(&j.candidates, compare_candidates);
	judge_count(&j);
	weigh_candidates(&j, has_gpu);
	weigh_slow_ports(&j);
	judge_missing_ports(input,
			    (struct count_outcome){ j.expected, j.shortfall });
	vec_for_each(error, &host->text_errors)
		ADD_FOR_HOST(input, IBSTAT_ERROR, "%s", *error);
	judge_host_sources(host, j.sample, report);
	judge_adapters(input);
	judge_kernel_log(input);
	if (!j.selection->only.len)
		judge_pci(host, report);
	report_finish(report, policy.severities);

	vec_free(&j.candidates);
}
