// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reports the devices and ports that should be there, and are not. */
#include "rules/missing_ports.h"

/* More Ethernet adapters than this are no longer just for management. */
#define MAX_MANAGEMENT_CARDS 2

static void report_missing(const struct rule_input *input,
			   const struct selector *wanted, const char *why,
			   bool spare)
{
	if (why)
		report_add(input->report, FINDING_PORT_MISSING, wanted->device,
			   wanted->port, "missing: %s", why)
			->severity =
			spare ? SEVERITY_NOTICE : SEVERITY_CRITICAL;
}

/* A glob leaves VFs and the like in their roles, so they do not satisfy it. */
static const char *why_unmatched(const struct host *host,
				 const struct selector *glob)
{
	vec_for_each(device, &host->devices)
		if (selector_matches(glob, device->name, NUMBER_UNKNOWN) &&
		    device_has_role(device, PORT_NETWORK))
			return NULL;
	return "no device that matches has a network port";
}

static void require(const struct rule_input *input, char *name,
		    struct number port, bool spare)
{
	struct selector wanted = { name, port, name_is_glob(name) };
	const char *why = host_lacks(input->host, &wanted);

	if (!why && wanted.is_glob)
		why = why_unmatched(input->host, &wanted);
	report_missing(input, &wanted, why, spare);
}

static bool names_device(const struct policy *policy, const char *name)
{
	vec_for_each(port, &policy->ports)
		if (!strcmp(port->device, name))
			return true;
	return false;
}

bool section_applies(const struct rule_input *input,
		     const struct expected_port *section)
{
	const char *wanted = input->policy->given.minimums.link_layer;
	const char *layer = section->minimums.link_layer;

	if (wanted && layer && strcmp(wanted, layer))
		return false;
	if (selection_has_port(input->selection, section->device, section->num))
		return true;
	vec_for_each(device, &input->host->devices)
		if (device_find_port(device, section->num) &&
		    selector_matches(&(struct selector){ section->device,
							 NUMBER_UNKNOWN, true },
				     device->name, NUMBER_UNKNOWN))
			return true;
	return false;
}

static void judge_missing(const struct rule_input *input,
			  struct count_outcome tally)
{
	bool spare = input->policy->given.ports && !tally.shortfall;

	vec_for_each(port, &input->policy->ports)
		if (section_applies(input, port))
			require(input, port->device, number_of(port->num),
				spare);
	vec_for_each(device, &input->policy->devices)
		if (selection_has_device(input->selection, device->name) &&
		    !names_device(input->policy, device->name))
			require(input, device->name, NUMBER_UNKNOWN, spare);
	vec_for_each(only, &input->selection->only)
		if (!selection_withdraws(input->selection, only))
			report_missing(input, only,
				       host_lacks(input->host, only), false);
}

static void judge_no_devices(const struct rule_input *input,
			     struct count_outcome tally)
{
	const struct host *host = input->host;
	const struct strings *why =
		host->problems.len ? &host->problems : &host->text_errors;
	struct finding *finding = report_add(
		input->report, FINDING_NO_DEVICES, NULL, NUMBER_UNKNOWN,
		"no RDMA devices%s%s%s",
		input->selection->only.len || input->selection->exclude.len ?
			" among those selected" :
			"",
		why->len ? ": " : "", why->len ? why->at[0] : "");

	if (tally.expected)
		finding->severity = SEVERITY_CRITICAL;
}

static bool is_reported_missing(const struct report *report,
				const struct port_sample *ps)
{
	vec_for_each(finding, &report->findings)
		if (finding->code == FINDING_PORT_MISSING &&
		    !strcmp(finding->device, ps->device) &&
		    (!finding->port.known ||
		     number_same(finding->port, ps->port)))
			return true;
	return false;
}

/*
 * A device also goes when it joins a bond, a container or a virtual machine. Its
 * PCI function then stays, and shows why.
 */
static bool is_lost(const struct host *host, const struct port_sample *ps)
{
	if (!port_sample_has_carried(ps) || !ps->ever_up || !ps->is_on_pci ||
	    !(host->sources.read & FROM(PCI)))
		return false;
	vec_for_each(function, &host->pci)
		if (!strcmp(function->address, port_sample_address(ps)))
			return !function->has_device && !function->excused;
	return true;
}

static void judge_gone(const struct rule_input *input,
		       const struct port_sample *ps, struct count_outcome tally)
{
	uint64_t until_ms =
		ps->gone_ms + lifetime_of_drop(&input->policy->lifetimes);
	bool enough = tally.expected && !tally.shortfall;
	bool lost = is_lost(input->host, ps);
	struct finding *finding;

	if ((!lost && until_ms <= input->sample->boot_ms) ||
	    is_reported_missing(input->report, ps))
		return;
	finding = report_add(input->report, FINDING_PORT_MISSING, ps->device,
			     ps->port, "missing: its adapter %s",
			     lost ? "was in use, and is gone" :
				    "was there at an earlier reading");
	if (enough && (!ps->ever_up || input->policy->ports.len))
		finding->severity = SEVERITY_NOTICE;
	else if (enough || !lost)
		finding->severity = SEVERITY_WARNING;
	if (lost)
		return;
	finding->lifetime = LIFETIME_EVENT;
	finding->rests_on = FROM(PORTS);
	finding->until_ms = until_ms;
}

void judge_missing_ports(const struct rule_input *input,
			 struct count_outcome tally)
{
	const struct host *host = input->host;

	if (host->unanswered) {
		ADD_FOR_HOST(input, HOST_UNREACHABLE, "no whole answer: %s",
			     host->unanswered);
		return;
	}
	judge_missing(input, tally);
	vec_for_each(ps, &input->sample->absent)
		if (ps->permanent && ps->port.known && ps->gone_ms &&
		    selection_has_port(input->selection, ps->device,
				       ps->port.value))
			judge_gone(input, ps, tally);
	if (!host->devices.len)
		judge_no_devices(input, tally);
}

bool lacks_adapter(const struct host *host, const struct sample *sample)
{
	size_t ethernet_cards = 0;

	vec_for_each(ps, &sample->absent)
		if (ps->permanent && ps->gone_ms && ps->is_on_pci)
			return false;
	vec_for_each(function, &host->pci) {
		if (function->has_device || function->excused)
			continue;
		if (!function->has_netdev)
			return false;
		ethernet_cards +=
			!strcmp(strrchr(function->address, '.') ?: "", ".0");
	}
	return !host->problems.len && ethernet_cards <= MAX_MANAGEMENT_CARDS;
}
