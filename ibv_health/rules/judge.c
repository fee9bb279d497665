// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Weighs a host's ports against what is expected of it. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/counter_limits.h"
#include "rules/device.h"
#include "rules/judge.h"

/* A port, or with none the ports of a device that could not be listed. */
struct candidate {
	const struct device *device;
	const struct port *port;
	enum port_fault fault;
	bool named; /* the configuration needs this very port */
	bool idle; /* a VF that is not up: nobody's candidate */
	/* Its range in the report's findings: its own, then its counters'. */
	size_t first, counters, end;
};

struct judgement {
	const struct host *host;
	const struct policy *policy;
	const struct selection *selection;
	struct report *report;
	const struct sample *sample;
	const struct report *rises;
	VEC(struct candidate) candidates;
	/* The policy's expected ports that are selected, sorted. */
	VEC(struct expected_port) named;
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

static void demote(struct report *report, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		report->findings.at[i].severity = SEVERITY_NOTICE;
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
			judge_port(device, port, &minimums, j->report) ?:
									 shared;
	candidate->idle =
		device->is_vf && !named && is_not_up(candidate->fault);
	candidate->counters = j->report->findings.len;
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

static void consider_device(struct judgement *j, const struct device *device)
{
	const struct rows *rows = &j->sample->rows;
	struct report *report = j->report;
	enum port_fault shared = judge_device(j->host, device, report);
	const struct row *row = rows_find(rows, device->name, NUMBER_UNKNOWN);

	rises_report(j->rises, device->name, NUMBER_UNKNOWN, report);
	if (row && shared != FAULT_UNREAD)
		judge_lost_sources(device, NULL, row, report);
	note_unlisted_ports(j, device, shared);
	vec_for_each(port, &device->ports) {
		struct candidate *candidate =
			consider_port(j, device, port, shared);

		if (!candidate)
			continue;
		row = rows_find(rows, device->name, number_of(port->num));
		rises_report(j->rises, device->name, number_of(port->num),
			     report);
		judge_saturation(device, port, report);
		if (row)
			judge_drops(row, &j->policy->flaps, j->sample->boot_ms,
				    report);
		candidate->end = report->findings.len;
		/* What cannot be read is unknown even on a spare port. */
		if (row && shared != FAULT_UNREAD && !candidate->idle)
			judge_lost_sources(device, port, row, report);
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
			count += candidate->fault == fault && !candidate->idle;
		if (!count)
			continue;
		fprintf(out, "%s%zu %s (", lead, count, fault_words[fault]);
		vec_for_each(candidate, &j->candidates) {
			if (candidate->fault != fault || candidate->idle)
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
		report->ports += !candidate->idle;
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
			   "no port%s%s is up%s",
			   layer ? " of link layer " : "", layer ?: "", faults);
	free(faults);
}

/* A port's findings are critical if it was needed, and notices if it is spare. */
static void weigh_candidates(struct judgement *j)
{
	vec_for_each(candidate, &j->candidates) {
		bool needed = candidate->named || j->shortfall;

		if (candidate->fault == FAULT_NONE ||
		    candidate->fault == FAULT_UNREAD ||
		    candidate->fault == FAULT_UNUSABLE)
			continue;
		if (candidate->idle || (j->expected && !needed))
			demote(j->report, candidate->first, candidate->end);
		else if (needed)
			for (size_t i = candidate->first;
			     i < candidate->counters; i++)
				if (j->report->findings.at[i].severity !=
				    SEVERITY_NOTICE)
					j->report->findings.at[i].severity =
						SEVERITY_CRITICAL;
	}
}

static void judge_presence(struct judgement *j, const char *name,
			   struct number port)
{
	const struct device *device = host_find_device(j->host, name);

	if (!device)
		report_add(j->report, FINDING_PORT_MISSING, name, port,
			   "missing: there is no such device");
	else if (port.known && device_lacks_port(device, port.value))
		report_add(j->report, FINDING_PORT_MISSING, name, port,
			   "missing: the device has no such port");
}

static bool names_device(const struct judgement *j, const char *name)
{
	vec_for_each(port, &j->policy->ports)
		if (!strcmp(port->device, name))
			return true;
	return false;
}

static void judge_missing(struct judgement *j)
{
	size_t first = j->report->findings.len;

	vec_for_each(named, &j->named)
		judge_presence(j, named->device, number_of(named->num));
	vec_for_each(device, &j->policy->devices)
		if (selection_has_device(j->selection, device->name) &&
		    !host_find_device(j->host, device->name) &&
		    !names_device(j, device->name))
			judge_presence(j, device->name, NUMBER_UNKNOWN);
	if (j->policy->count_is_forced && !j->shortfall)
		demote(j->report, first, j->report->findings.len);

	vec_for_each(only, &j->selection->only)
		if (!selection_excludes(j->selection, only->device))
			judge_presence(j, only->device, only->port);
}

static void judge_no_devices(struct judgement *j)
{
	const struct host *host = j->host;
	const struct strings *why =
		host->problems.len ? &host->problems : &host->text_errors;
	struct finding *finding =
		report_add(j->report, FINDING_NO_DEVICES, NULL, NUMBER_UNKNOWN,
			   "no RDMA devices%s%s%s",
			   j->selection->only.len || j->selection->exclude.len ?
				   " among those selected" :
				   "",
			   why->len ? ": " : "", why->len ? why->at[0] : "");

	if (j->expected)
		finding->severity = SEVERITY_CRITICAL;
}

static bool is_reported_missing(const struct report *report,
				const struct row *row)
{
	vec_for_each(finding, &report->findings)
		if (finding->code == FINDING_PORT_MISSING &&
		    !strcmp(finding->device, row->device) &&
		    (!finding->port.known ||
		     number_same(finding->port, row->port)))
			return true;
	return false;
}

/* Nothing asks for these by name, so the warning clears as a flap's does. */
static void judge_gone(struct judgement *j)
{
	vec_for_each(row, &j->sample->absent)
		if (row->permanent && row->port.known && row->gone_ms &&
		    row->gone_ms + j->policy->flaps.warning_ms >
			    j->sample->boot_ms &&
		    selection_has_port(j->selection, row->device,
				       row->port.value) &&
		    !is_reported_missing(j->report, row))
			report_add(
				j->report, FINDING_PORT_MISSING, row->device,
				row->port,
				"missing: its adapter was there at an earlier reading")
				->severity = j->expected && !j->shortfall ?
						     SEVERITY_NOTICE :
						     SEVERITY_WARNING;
}

void judge_host(const struct exam *exam)
{
	static const struct sample no_sample;
	static const struct report no_rises;
	const struct host *host = exam->host;
	const struct policy *policy = exam->policy;
	struct report *report = exam->report;
	struct judgement j = { .host = host,
			       .policy = policy,
			       .selection = exam->selection,
			       .report = report,
			       .sample = exam->sample ?: &no_sample,
			       .rises = exam->rises ?: &no_rises };

	select_named(&j);
	j.expected = policy->expect_ports || j.named.len;
	/* An SMI sub-device is a management view of its parent. */
	vec_for_each(device, &host->devices)
		if (!device->is_smi)
			consider_device(&j, device);
	judge_count(&j);
	weigh_candidates(&j);
	if (host->unanswered)
		report_add(report, FINDING_HOST_UNREACHABLE, NULL,
			   NUMBER_UNKNOWN, "no whole answer: %s",
			   host->unanswered);
	else
		judge_missing(&j);
	judge_gone(&j);
	if (!host->devices.len && !host->unanswered)
		judge_no_devices(&j);
	vec_for_each(error, &host->text_errors)
		report_add(report, FINDING_IBSTAT_ERROR, NULL, NUMBER_UNKNOWN,
			   "%s", *error);
	judge_host_sources(host, j.sample, report);
	judge_firmware(host, policy, report);
	if (!j.selection->only.len)
		judge_pci(host, report);
	report_finish(report, policy->severities);

	vec_free(&j.named);
	vec_free(&j.candidates);
}
