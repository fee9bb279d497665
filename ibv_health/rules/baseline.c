// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Holds adapters and ports to what the configuration says that a good node has. */
#include <inttypes.h>
#include <math.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/baseline.h"

struct compared_part {
	const struct rule_input *input;
	const struct device *device;
	struct number port;
	enum doctor_step step;
	struct strings unshown;
};

#define as_text(format, number) format_path(format, (uint64_t)(number))

const struct pcie_hop *device_pcie_link(const struct device *device)
{
	static const struct pcie_hop none;

	return device->setup && device->setup->hops.len ?
		       device->setup->hops.at :
		       &none;
}

char *bond_member_list(const struct port *port)
{
	struct strbuf list;
	FILE *out = strbuf_open(&list);

	vec_for_each(member, &port->members)
		fprintf(out, "%s%s", ftell(out) ? " " : "", member->netdev);
	return strbuf_close(&list);
}

/* found is NULL if the input does not show it. What got better is only a notice. */
static void compare(struct compared_part *s, const char *what,
		    const char *found, const char *expected, bool better)
{
	struct finding *finding;

	if (!found)
		strings_add(&s->unshown, xstrdup(what));
	if (!found || !strcasecmp(found, expected))
		return;
	finding = report_add(s->input->report, FINDING_BASELINE_DIFFERS,
			     s->device->name, s->port,
			     "%s %s, but the baseline has %s", what, found,
			     expected);
	finding->step = s->step;
	finding->subject = xstrdup(what);
	if (better)
		finding->severity = SEVERITY_NOTICE;
}

static void compare_number(struct compared_part *s, const char *what,
			   struct number found, uint64_t expected)
{
	if (expected)
		compare(s, what,
			found.known ? as_text("%" PRIu64, found.value) : NULL,
			as_text("%" PRIu64, expected), false);
}

static void report_unshown(struct compared_part *s)
{
	struct strbuf list;
	FILE *out;

	if (!s->unshown.len)
		return;
	out = strbuf_open(&list);
	vec_for_each(what, &s->unshown)
		fprintf(out, "%s%s", ftell(out) ? ", " : "", *what);
	finding_advise(
		report_add(s->input->report, FINDING_MINIMUM_UNCHECKED,
			   s->device->name, s->port,
			   "not compared with the baseline: %s",
			   strbuf_close(&list)),
		s->input->host->from_text ?
			"This text does not show that; ibv_health check on the host does." :
			"The active MTU takes an open device, a netdev the host's network namespace, and a PCIe link bare metal.");
	free(list.text);
	strings_free(&s->unshown);
}

static void judge_firmware(struct compared_part *s, const char *expected)
{
	const char *found = s->device->firmware;

	if (!found && s->input->host->from_text)
		strings_add(&s->unshown, xstrdup("firmware"));
	else if (!text_equal(found, expected))
		ADD_FOR_DEVICE(s->input, FIRMWARE_MISMATCH, s->device,
			       "firmware %s, expected %s",
			       found && *found ? found : "unknown", expected);
}

static void judge_adapter(struct compared_part *s,
			  const struct expected_device *expected)
{
	const struct pcie_hop *link = device_pcie_link(s->device);
	uint64_t mts = llround(fmin(expected->pcie_gts, UINT32_MAX) * 1000);

	if (expected->firmware)
		judge_firmware(s, expected->firmware);
	if (expected->pci_address)
		compare(s, "PCI address", s->device->parent,
			expected->pci_address, false);
	if (mts)
		compare(s, "PCIe speed",
			link->speed_mts.known ?
				format_path("%s GT/s",
					    format_gbps(link->speed_mts.value)) :
				NULL,
			format_path("%s GT/s", format_gbps(mts)),
			link->speed_mts.value > mts);
	if (expected->pcie_lanes)
		compare(s, "PCIe width",
			link->lanes.known ?
				as_text("x%" PRIu64, link->lanes.value) :
				NULL,
			as_text("x%" PRIu64, expected->pcie_lanes),
			link->lanes.value > expected->pcie_lanes);
	report_unshown(s);
}

void judge_adapters(const struct rule_input *input)
{
	vec_for_each(device, &input->host->devices) {
		const struct expected_device expected =
			policy_for_device(input->policy, device->name);

		/* A glob is not meant for the VFs that share their parent's name. */
		if (expected.name && device->read == READ_DONE &&
		    (!strcmp(expected.name, device->name) ||
		     device_has_role(device, PORT_NETWORK)))
			judge_adapter(
				&(struct compared_part){ .input = input,
							 .device = device,
							 .step = STEP_PCIE },
				&expected);
	}
}

/* People write lists with spaces or commas, in any order. */
static bool has_members(const struct port *port, const char *list)
{
	char *words = xstrdup(list), *rest = words, *word;
	size_t listed = 0, found = 0;

	while ((word = strsep(&rest, ", \t"))) {
		listed += !!*word;
		vec_for_each(member, &port->members)
			found += !strcmp(member->netdev, word);
	}
	free(words);
	return found == listed && found == port->members.len;
}

static void judge_members(struct compared_part *s, const struct port *port,
			  const char *expected)
{
	char *found = bond_member_list(port);

	if (!has_members(port, expected))
		compare(s, "bond members",
			*found		       ? found :
			port->netdev_mtu.known ? "none" :
						 NULL,
			expected, false);
	free(found);
}

static bool failed_to_read(const struct device *device, const struct port *port)
{
	vec_for_each(problem, &device->problems)
		if (problem->source == SOURCE_SETTINGS &&
		    number_is(problem->port, port->num))
			return true;
	return false;
}

void judge_settings(const struct rule_input *input, const struct device *device,
		    const struct port *port,
		    const struct expected_port *expected)
{
	struct compared_part s = {
		input, device, number_of(port->num), STEP_PORTS, {}
	};

	compare_number(&s, "MTU", port->mtu_bytes, expected->mtu_bytes);
	if (!text_equal(port->ipoib, "absent"))
		compare_number(&s, "netdev MTU", port->netdev_mtu,
			       expected->netdev_mtu);
	if (expected->bond_members)
		judge_members(&s, port, expected->bond_members);
	if (expected->pkey && failed_to_read(device, port))
		ADD_FOR_PORT(input, PORT_UNREADABLE, device, port,
			     "its first P_Key could not be read");
	else if (expected->pkey)
		compare(&s, "first P_Key",
			port->pkey.known ?
				as_text("0x%04" PRIx64, port->pkey.value) :
				NULL,
			as_text("0x%04" PRIx64, expected->pkey), false);
	if (expected->ipoib)
		compare(&s, "IPoIB", port->ipoib, expected->ipoib,
			!strcmp(expected->ipoib, "down"));
	report_unshown(&s);
}
