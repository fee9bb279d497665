// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Holds each PCIe link on the way to an adapter to what both of its ends can do. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "rules/pcie.h"

struct hop_use {
	const struct pcie_hop *hop;
	const struct device *device;
};

/* The functions of one card share a link, so it goes by its upper end. */
static const char *hop_name(const struct hop_use *use)
{
	return use->hop->upper ?: use->hop->lower;
}

static int compare_hops(const void *a, const void *b)
{
	const struct hop_use *x = a, *y = b;

	return strcmp(hop_name(x), hop_name(y)) ?:
		       strverscmp(x->device->name, y->device->name);
}

static bool can_compare(struct number now, struct number most)
{
	return now.known && most.known;
}

/* What is left of a link's transfers after their encoding; 0 if it is unknown. */
static uint64_t capacity_mbps(struct number speed_mts, struct number lanes)
{
	uint64_t raw = speed_mts.value * lanes.value;

	return speed_mts.value <= 5000 ? raw * 8 / 10 : raw * 128 / 130;
}

static bool is_slow(const struct pcie_hop *hop)
{
	return can_compare(hop->speed_mts, hop->max_speed_mts) &&
	       hop->speed_mts.value < hop->max_speed_mts.value;
}

static bool is_narrow(const struct pcie_hop *hop)
{
	return can_compare(hop->lanes, hop->max_lanes) &&
	       hop->lanes.value < hop->max_lanes.value;
}

static bool starves(const struct pcie_hop *hop, uint64_t mbps)
{
	uint64_t capacity = capacity_mbps(hop->speed_mts, hop->lanes);

	return (is_slow(hop) || is_narrow(hop)) && capacity && capacity < mbps;
}

bool pcie_starves(const struct device *device, uint64_t mbps)
{
	if (device->setup)
		vec_for_each(hop, &device->setup->hops)
			if (starves(hop, mbps))
				return true;
	return false;
}

/* A speed in MT/s reads as one in Mb/s does: 2500 is "2.5". */
static void judge_hop(const struct rule_input *input, const struct hop_use *use,
		      size_t sharers, const struct pcie_needs *needs)
{
	const struct pcie_hop *hop = use->hop;
	bool slow = is_slow(hop), narrow = is_narrow(hop);
	struct finding *finding;
	uint64_t needed = 0;
	struct strbuf buf;
	char *what;
	FILE *out;

	if (!slow && !narrow)
		return;
	out = strbuf_open(&buf);
	if (slow)
		fprintf(out, "%s GT/s, expected %s",
			format_gbps(hop->speed_mts.value),
			format_gbps(hop->max_speed_mts.value));
	if (narrow)
		fprintf(out, "%sx%" PRIu64 ", expected x%" PRIu64,
			slow ? ", and at " : "", hop->lanes.value,
			hop->max_lanes.value);
	vec_for_each(need, needs)
		for (size_t i = 0; i < sharers; i++)
			if (need->device == use[i].device &&
			    starves(hop, need->mbps))
				needed = MAX(needed, need->mbps);
	if (needed)
		fprintf(out, ", and cannot carry %s Gb/s", format_gbps(needed));
	for (size_t i = 1; i < sharers; i++)
		fprintf(out, "%s%s", i == 1 ? "; it also serves " : ", ",
			use[i].device->name);
	what = strbuf_close(&buf);
	finding = ADD_FOR_DEVICE(input, PCIE_DEGRADED, use->device,
				 "the PCIe link from %s to %s runs at %s",
				 hop->lower, hop->upper, what);
	finding->subject = xstrdup(hop->lower);
	if (needed)
		finding->severity = SEVERITY_CRITICAL;
	finding_advise(
		finding,
		"Reseat the card and its riser, and check the slot's settings in the BIOS. Compare LnkCap with LnkSta in: lspci -vv -s %s",
		hop->lower);
	free(what);
}

/* Returns how many there are. With an input, it also judges each. */
static size_t visit_links(const struct host *host,
			  const struct rule_input *input,
			  const struct pcie_needs *needs, size_t *compared)
{
	VEC(struct hop_use) uses = {};
	size_t links = 0;

	vec_for_each(device, &host->devices)
		if (device->setup && device_is_for_jobs(device))
			vec_for_each(hop, &device->setup->hops)
				*vec_push(&uses) =
					(struct hop_use){ hop, device };
	vec_sort(&uses, compare_hops);
	*compared = 0;
	for (size_t i = 0, next; i < uses.len; i = next) {
		const struct pcie_hop *hop = uses.at[i].hop;

		for (next = i + 1;
		     next < uses.len &&
		     !strcmp(hop_name(&uses.at[i]), hop_name(&uses.at[next]));
		     next++)
			;
		links++;
		*compared += can_compare(hop->speed_mts, hop->max_speed_mts) ||
			     can_compare(hop->lanes, hop->max_lanes);
		if (input)
			judge_hop(input, &uses.at[i], next - i, needs);
	}
	vec_free(&uses);
	return links;
}

void judge_pcie(const struct rule_input *input, const struct pcie_needs *needs)
{
	visit_links(input->host, input, needs, &(size_t){ 0 });
}

size_t count_pcie_links(const struct host *host, size_t *compared)
{
	return visit_links(host, NULL, NULL, compared);
}

static void judge_slot(const struct rule_input *input,
		       const struct device *device, const struct port *port)
{
	vec_for_each(hop, &device->setup->hops) {
		uint64_t most =
			capacity_mbps(hop->max_speed_mts, hop->max_lanes);

		if (!most || most >= port->rate_mbps.value)
			continue;
		ADD_FOR_PORT(
			input, PCIE_TOO_SMALL, device, port,
			"the PCIe link from %s to %s is at most %s GT/s x%" PRIu64
			", which carries %" PRIu64 " of the port's %s Gb/s",
			hop->lower, hop->upper,
			format_gbps(hop->max_speed_mts.value),
			hop->max_lanes.value, most / 1000,
			format_gbps(port->rate_mbps.value));
		return;
	}
}

void judge_pcie_slots(const struct rule_input *input)
{
	vec_for_each(device, &input->host->devices)
		vec_for_each(port, &device->ports)
			if (device->setup && port_is_up(port) &&
			    port_role(port) == PORT_NETWORK &&
			    !port_is_nominal(device, port))
				judge_slot(input, device, port);
}
