// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reports the devices and ports that should be there, and are not. */
#include "rules/presence.h"

static void require(const struct exam *exam, const struct selector *wanted,
		    bool spare)
{
	const char *why = host_lacks(exam->host, wanted);

	if (why)
		report_add(exam->report, FINDING_PORT_MISSING, wanted->device,
			   wanted->port, "missing: %s", why)
			->severity =
			spare ? SEVERITY_NOTICE : SEVERITY_CRITICAL;
}

static bool names_device(const struct policy *policy, const char *name)
{
	vec_for_each(port, &policy->ports)
		if (!strcmp(port->device, name))
			return true;
	return false;
}

static void judge_missing(const struct exam *exam,
			  const struct expected_ports *named,
			  struct tally tally)
{
	bool spare = exam->policy->count_is_forced && !tally.shortfall;

	vec_for_each(port, named)
		require(exam,
			&(struct selector){ port->device, number_of(port->num),
					    false },
			spare);
	vec_for_each(device, &exam->policy->devices)
		if (selection_has_device(exam->selection, device->name) &&
		    !names_device(exam->policy, device->name))
			require(exam,
				&(struct selector){ .device = device->name },
				spare);
	vec_for_each(only, &exam->selection->only)
		if (!selection_withdraws(exam->selection, only))
			require(exam, only, false);
}

static void judge_no_devices(const struct exam *exam, struct tally tally)
{
	const struct host *host = exam->host;
	const struct strings *why =
		host->problems.len ? &host->problems : &host->text_errors;
	struct finding *finding = report_add(
		exam->report, FINDING_NO_DEVICES, NULL, NUMBER_UNKNOWN,
		"no RDMA devices%s%s%s",
		exam->selection->only.len || exam->selection->exclude.len ?
			" among those selected" :
			"",
		why->len ? ": " : "", why->len ? why->at[0] : "");

	if (tally.expected)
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
static void judge_gone(const struct exam *exam, struct tally tally)
{
	vec_for_each(row, &exam->sample->absent)
		if (row->permanent && row->port.known && row->gone_ms &&
		    row->gone_ms + exam->policy->flaps.warning_ms >
			    exam->sample->boot_ms &&
		    selection_has_port(exam->selection, row->device,
				       row->port.value) &&
		    !is_reported_missing(exam->report, row))
			report_add(
				exam->report, FINDING_PORT_MISSING, row->device,
				row->port,
				"missing: its adapter was there at an earlier reading")
				->severity =
				tally.expected && !tally.shortfall &&
						(!row->ever_up ||
						 exam->policy->ports.len) ?
					SEVERITY_NOTICE :
					SEVERITY_WARNING;
}

void judge_presence(const struct exam *exam, const struct expected_ports *named,
		    struct tally tally)
{
	const struct host *host = exam->host;

	if (host->unanswered) {
		ADD_FOR_HOST(exam, HOST_UNREACHABLE, "no whole answer: %s",
			     host->unanswered);
		return;
	}
	judge_missing(exam, named, tally);
	if (exam->sample)
		judge_gone(exam, tally);
	if (!host->devices.len)
		judge_no_devices(exam, tally);
}
