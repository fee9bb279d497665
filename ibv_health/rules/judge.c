// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Weighs a host's ports against what is expected of it. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/baseline.h"
#include "rules/beneath.h"
#include "rules/counter_limits.h"
#include "rules/device.h"
#include "rules/gpu.h"
#include "rules/judge.h"
#include "rules/pcie.h"
#include "rules/presence.h"

/* A port, or with none the ports of a device that could not be listed. */
struct candidate {
	const struct device *device;
	const struct port *port;
	enum port_fault fault;
	bool named; /* the configuration needs this very port */
	bool used; /* something shows that it is meant to be up */
	/* Its range in the report's findings: its own, then its counters'. */
	size_t first, counters, end;
};

struct judgement {
	const struct exam *exam;
	const struct host *host;
	const struct policy *policy;
	const struct selection *selection;
	struct report *report;
	const struct sample *sample;
	const struct report *rises;
	VEC(struct candidate) candidates;
	/* The policy's expected ports that are selected, sorted. */
	struct expected_ports named;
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
	[FAULT_UNUSABLE] = "unusable",
	[FAULT_UNREAD] = "unreadable",
};

static bool is_not_up(enum port_fault fault)
{
	return fault == FAULT_DOWN || fault == FAULT_DISABLED ||
	       fault == FAULT_NOT_ACTIVE;
}

static int compare_named(const void *a, const void *b)
{
	const struct expected_port *x = a, *y = b;

	return strcmp(x->device, y->device) ?: ORDER(x->num, y->num);
}

static bool other_link_layer(const char *wanted, const char *found)
{
	return wanted && found && strcmp(wanted, found);
}

static void select_named(struct judgement *j)
{
	vec_for_each(port, &j->policy->ports)
		if (selection_has_port(j->selection, port->device, port->num) &&
		    !other_link_layer(j->policy->forced.link_layer,
				      port->minimums.link_layer))
			*vec_push(&j->named) = *port;
	vec_sort(&j->named, compare_named);
}

static const struct expected_port *find_named(const struct judgement *j,
					      const struct device *device,
					      const struct port *port)
{
	const struct expected_port key = { .device = device->name,
					   .num = port->num };

	return j->named.len ? bsearch(&key, j->named.at, j->named.len,
				      sizeof(key), compare_named) :
			      NULL;
}

static struct minimums overlay(struct minimums top, struct minimums below)
{
	return (struct minimums){
		.rate_mbps = top.rate_mbps ?: below.rate_mbps,
		.lanes = top.lanes ?: below.lanes,
		.mtu_bytes = top.mtu_bytes ?: below.mtu_bytes,
		.link_layer = top.link_layer ?: below.link_layer,
	};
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
	const struct expected_port *named = find_named(j, device, port);
	struct minimums minimums = j->policy->minimums;
	struct candidate *candidate;

	if (named)
		minimums = overlay(named->minimums, minimums);
	minimums = overlay(j->policy->forced, minimums);
	if (!named && other_link_layer(minimums.link_layer, port->link_layer))
		return NULL;

	candidate = add_candidate(j, device, port, shared);
	candidate->named = named && !j->policy->count_is_forced;
	if (shared != FAULT_UNREAD)
		candidate->fault =
			judge_port(j->host, device, port, &minimums, j->report) ?:
				shared;
	candidate->counters = j->report->findings.len;
	if (named && shared != FAULT_UNREAD && port_is_up(port))
		judge_settings(j->exam, device, port, named);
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

/* A cable that trains, traffic since boot, or an earlier reading. */
static bool is_in_use(const struct port *port, const struct row *row)
{
	vec_for_each(counter, &port->counters)
		if (counter->info->role != ROLE_NONE && counter->reading.value)
			return true;
	return number_is(port->phys_state, PORT_PHYS_LINK_UP) ||
	       (row && row->ever_up);
}

static void judge_errors(struct judgement *j, const struct device *device,
			 const struct port *port)
{
	rises_report(j->rises, device->name, number_of(port->num), j->report);
	judge_saturation(device, port, j->report);
}

static void consider_network_port(struct judgement *j,
				  const struct device *device,
				  const struct port *port,
				  enum port_fault shared)
{
	const struct row *row =
		rows_find(&j->sample->rows, device->name, number_of(port->num));
	struct candidate *candidate = consider_port(j, device, port, shared);

	if (!candidate)
		return;
	candidate->used = is_in_use(port, row);
	judge_errors(j, device, port);
	if (row)
		judge_drops(row, &j->policy->flaps, j->sample->boot_ms,
			    j->report);
	candidate->end = j->report->findings.len;
	if (shared == FAULT_UNREAD)
		return;
	/* These count even on a spare port. A lost member may be why it is one. */
	if (port_is_up(port) && (candidate->named || !j->named.len))
		judge_bond(device, port, j->report);
	if (row)
		judge_lost_sources(device, port, row, j->report);
}

/* An idle VF and a management device are not, unless they are stuck. */
static bool is_judged(const struct device *device)
{
	vec_for_each(port, &device->ports)
		if (port_role(port) == PORT_VIRTUAL && port_is_up(port))
			return true;
	return device_has_role(device, PORT_NETWORK) ||
	       (device->read != READ_DONE &&
		!device_has_role(device, PORT_MANAGEMENT));
}

static void consider_device(struct judgement *j, const struct device *device)
{
	const struct row *row =
		rows_find(&j->sample->rows, device->name, NUMBER_UNKNOWN);
	bool network = device_has_role(device, PORT_NETWORK);
	enum port_fault shared = FAULT_NONE;

	if (is_judged(device)) {
		shared = judge_device(j->host, j->expected && network, device,
				      j->report);
		rises_report(j->rises, device->name, NUMBER_UNKNOWN, j->report);
		judge_levels(j->exam, device);
		if (row && shared != FAULT_UNREAD)
			judge_lost_sources(device, NULL, row, j->report);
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

static void judge_count(struct judgement *j)
{
	const struct policy *policy = j->policy;
	const char *layer =
		policy->forced.link_layer ?: policy->minimums.link_layer;
	uint64_t wanted = policy->expect_ports;
	struct report *report = j->report;
	bool maybe_up = false;
	char *faults;

	vec_for_each(candidate, &j->candidates) {
		report->ports++;
		report->good_ports += candidate->fault == FAULT_NONE;
		maybe_up |= !is_not_up(candidate->fault);
	}
	if (j->host->unanswered)
		return;
	if (wanted == EXPECT_ALL_PORTS)
		wanted = report->ports ?: 1;
	j->shortfall = report->good_ports < wanted;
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

/* A port's findings are critical if it was needed, and notices if it is spare. */
static void weigh_candidates(struct judgement *j, bool has_gpu)
{
	/* [port] sections say outright what is needed. */
	bool infer = !j->named.len || j->policy->count_is_forced;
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
		else if (j->expected &&
			 !(infer && is_not_up(fault) && candidate->used))
			make_spare(j->report, candidate);
	}
	strings_free(&of_gpus);
}

void judge_host(const struct exam *exam)
{
	static const struct sample no_sample;
	static const struct report no_rises;
	const struct host *host = exam->host;
	struct policy policy = *exam->policy;
	struct report *report = exam->report;
	bool has_gpu = gpu_apply(exam, &policy);
	struct judgement j = { .exam = exam,
			       .host = host,
			       .policy = &policy,
			       .selection = exam->selection,
			       .report = report,
			       .sample = exam->sample ?: &no_sample,
			       .rises = exam->rises ?: &no_rises };

	select_named(&j);
	j.expected = policy.expect_ports || j.named.len;
	vec_for_each(device, &host->devices)
		consider_device(&j, device);
	vec_sort(&j.candidates, compare_candidates);
	judge_count(&j);
	weigh_candidates(&j, has_gpu);
	judge_presence(exam, &j.named,
		       (struct tally){ j.expected, j.shortfall });
	vec_for_each(error, &host->text_errors)
		ADD_FOR_HOST(exam, IBSTAT_ERROR, "%s", *error);
	judge_host_sources(host, j.sample, report);
	judge_adapters(exam);
	judge_pcie(exam);
	judge_kernel_log(exam);
	if (!j.selection->only.len)
		judge_pci(host, report);
	report_finish(report, policy.severities);

	vec_free(&j.named);
	vec_free(&j.candidates);
}
