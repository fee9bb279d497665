// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges one port against its minimums, through libibverbs' own evaluation. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/likeness.h"
#include "model/names.h"
#include "rules/port.h"

struct judged_port {
	const struct host *host;
	const struct device *device;
	const struct port *port;
	const struct minimums *minimums;
	struct report *report;
};

#define ADD(subject, code, ...)                                                \
	report_add((subject)->report, FINDING_##code, (subject)->device->name, \
		   number_of((subject)->port->num), __VA_ARGS__)

static bool phys_state_read(const struct judged_port *s)
{
	if (s->device->unshown & FACT_PHYS_STATE)
		return true;
	/* Only older iWARP drivers have cause to leave it at 0. */
	return s->port->phys_state.value ||
	       (s->port->phys_state.known &&
		number_is(s->device->node_type, IBV_NODE_RNIC));
}

static enum port_fault unread(const struct judged_port *s, const char *what)
{
	struct finding *finding =
		ADD(s, PORT_UNREADABLE, "its %s could not be read", what);

	vec_for_each(problem, &s->device->problems) {
		if (number_is(problem->port, s->port->num)) {
			finding_advise(finding, "See the kernel log: %s.",
				       problem->text);
			break;
		}
	}
	return FAULT_UNREAD;
}

static enum port_fault unread_minimum(const struct judged_port *s,
				      uint32_t checked)
{
	bool nominal = port_is_nominal(s->device, s->port);
	struct finding *finding;

	if (!nominal && s->minimums->rate_mbps &&
	    !(checked & IBV_PORT_HEALTH_CHECK_RATE))
		return unread(s, "rate");
	if (!nominal && s->minimums->lanes &&
	    !(checked & IBV_PORT_HEALTH_CHECK_WIDTH))
		return unread(s, "width");
	finding = ADD(s, PORT_UNREADABLE, "its MTU could not be read");
	finding_advise(
		finding,
		"Only an open device tells its MTU; sysfs and saved text do not.");
	return FAULT_UNREAD;
}

static void explain_down(const struct port *port, struct finding *finding)
{
	if (down_reason_name(port->down_reason))
		finding_advise(finding, "The driver gives the reason: %s.",
			       down_reason_name(port->down_reason));
}

static void advise_linked_and_down(const struct judged_port *s,
				   struct finding *finding)
{
	finding_advise(
		finding, "The link is up, so %s",
		device_is_any_vf(s->device) || !port_is_infiniband(s->port) ?
			"this points at the set-up of a virtual function (VF): its GUIDs and link state policy." :
			"check that a subnet manager runs and reaches the port. On a virtual function (VF), check its GUIDs and link state policy too.");
}

static enum port_fault not_up(const struct judged_port *s)
{
	const struct port *port = s->port;
	const char *state = state_name(port->state) ?: "an unknown state";
	const char *phys = phys_state_name(port->phys_state) ?:
				   "an unknown physical state";
	bool linked = port->phys_state.value == PORT_PHYS_LINK_UP;
	struct finding *finding;

#define FOUND "%s and %s, expected Active and LinkUp", state, phys
	if (port->phys_state.value == PORT_PHYS_DISABLED) {
		finding = ADD(s, PORT_DISABLED, FOUND);
		if (!port_is_infiniband(port))
			finding_advise(
				finding,
				"The port is administratively disabled (ip link set %s up), or has no cable. If it is unused, leave it out with --exclude.",
				port->netdev ?: "NETDEV");
		explain_down(port, finding);
		return FAULT_DISABLED;
	}
	if (!linked) {
		explain_down(port, ADD(s, PORT_DOWN, FOUND));
		return FAULT_DOWN;
	}
	if (port->state.value == IBV_PORT_ACTIVE)
		finding = ADD(s, PORT_NOT_ACTIVE, "Active, but without a LID");
	else
		finding = ADD(s, PORT_NOT_ACTIVE, FOUND);
	if (port_is_infiniband(port))
		finding->step = STEP_INFINIBAND;
	else if (port->link_layer)
		finding_advise(
			finding,
			"The link is up. Some drivers, such as cxgb4, wait for an IPv4 address on the netdev.");
	if (port->state.value == IBV_PORT_DOWN)
		advise_linked_and_down(s, finding);
	return FAULT_NOT_ACTIVE;
#undef FOUND
}

/*
 * Many ports have two lanes by design. Only a baseline or a like adapter shows that
 * lanes are lost.
 */
static uint64_t usual_lanes(const struct judged_port *s)
{
	uint64_t lanes = s->minimums->lanes;

	vec_for_each(other, &s->host->devices) {
		vec_for_each(port, &other->ports)
			if (port_is_up(port) &&
			    text_equal(port->speed, s->port->speed) &&
			    ports_are_alike(other, port, s->device, s->port))
				lanes = MAX(lanes, port->lanes.value);
	}
	return lanes;
}

static void slow(const struct judged_port *s)
{
	const struct port *port = s->port;
	bool own_link =
		port->lanes.known && !port->bond && !port->netdev_mbps.known;
	uint64_t lanes = port->lanes.value,
		 usual = own_link && s->host ? usual_lanes(s) : 0;
	const char *link = !own_link ? "" :
				       format_path(" (%" PRIu64 "X%s%s)", lanes,
						   port->speed ? " " : "",
						   port->speed ?: "");
	struct finding *finding =
		ADD(s, RATE_LOW, "slow: %s Gb/s%s, expected at least %s",
		    format_gbps(port->rate_mbps.value), link,
		    format_gbps(s->minimums->rate_mbps));

	if (port->bond)
		finding_advise(finding,
			       "That is the sum of the active members of %s.",
			       port->bond);
	else if (lanes < usual)
		finding_advise(finding,
			       "Only %" PRIu64 " of %" PRIu64
			       " lanes %s up: reseat or replace the cable.",
			       lanes, usual, lanes == 1 ? "is" : "are");
}

static enum port_fault degraded(const struct judged_port *s, uint32_t failed)
{
	enum port_fault fault = FAULT_NONE;

	if (failed & IBV_PORT_HEALTH_CHECK_MTU) {
		ADD(s, MTU_LOW, "MTU %" PRIu64 ", expected at least %" PRIu64,
		    s->port->mtu_bytes.value, s->minimums->mtu_bytes);
		fault = FAULT_MTU;
	}
	if (failed & IBV_PORT_HEALTH_CHECK_WIDTH) {
		ADD(s, WIDTH_LOW,
		    "%" PRIu64 " lane%s, expected at least %" PRIu64,
		    s->port->lanes.value, plural(s->port->lanes.value),
		    s->minimums->lanes);
		fault = FAULT_NARROW;
	}
	if (failed & IBV_PORT_HEALTH_CHECK_RATE) {
		slow(s);
		fault = FAULT_SLOW;
	}
	return fault;
}

/* What an input can never show is a notice, unlike what could not be read. */
static struct minimums checkable(const struct device *device,
				 const struct port *port,
				 const struct minimums *wanted,
				 struct report *report)
{
	struct minimums left = *wanted;
	const struct {
		enum port_fact fact;
		const char *name;
		bool known;
		uint64_t *minimum;
	} facts[] = {
		{ FACT_RATE, "rate", port->rate_mbps.known, &left.rate_mbps },
		{ FACT_WIDTH, "width", port->lanes.known, &left.lanes },
		{ FACT_MTU, "MTU", port->mtu_bytes.known, &left.mtu_bytes },
	};

	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		if (!(device->unshown & facts[i].fact) || facts[i].known ||
		    !*facts[i].minimum)
			continue;
		*facts[i].minimum = 0;
		if (port_is_up(port))
			finding_advise(
				report_add(
					report, FINDING_MINIMUM_UNCHECKED,
					device->name, number_of(port->num),
					"its %s was not checked: this text does not show it",
					facts[i].name),
				"ibv_devinfo -v shows it, and so does ibv_health check on the host.");
	}
	return left;
}

enum port_fault judge_port(const struct host *host, const struct device *device,
			   const struct port *port,
			   const struct minimums *minimums,
			   struct report *report)
{
	const struct minimums shown = checkable(device, port, minimums, report);
	const struct judged_port s = { host, device, port, &shown, report };
	const struct ibv_port_health_expect expect = {
		.min_rate_mbps = shown.rate_mbps,
		.min_lanes = shown.lanes,
		.min_mtu_bytes = shown.mtu_bytes,
	};
	const struct port_health_traits traits = {
		.nominal_link =
			port_is_nominal(device, port) && port_is_up(port),
		.has_lid = port_is_infiniband(port) && port->lid.known,
		.lid = port->lid.value,
	};
	struct ibv_port_health health = {
		.state = port->state.value,
		.phys_state = port->phys_state.value,
		.rate_mbps = port->rate_mbps.value,
		.lanes = port->lanes.value,
		.mtu_bytes = port->mtu_bytes.value,
	};

	if (!port->state.known)
		return unread(&s, "state");
	if (!phys_state_read(&s))
		return unread(&s, "physical state");
	if (minimums->link_layer && !port->link_layer)
		return unread(&s, "link layer");
	if (minimums->link_layer &&
	    strcmp(minimums->link_layer, port->link_layer)) {
		finding_advise(
			ADD(&s, PORT_MISSING, "link layer %s, expected %s",
			    port->link_layer, minimums->link_layer),
			"The adapter's port type was changed, or the devices have swapped names.");
		return FAULT_LINK_LAYER;
	}

	if (port->lacks_roce && port_is_up(port)) {
		ADD(&s, ROCE_DISABLED,
		    "Active, but it cannot do RoCE: it has no capabilities and no GID table");
		return FAULT_NO_ROCE;
	}

	port_health_evaluate(&health, &traits, &expect);
	if (traits.nominal_link && (minimums->rate_mbps || minimums->lanes))
		ADD(&s, MINIMUM_UNCHECKED,
		    "a minimum rate or width cannot be checked on EFA");
	switch (health.status) {
	case IBV_PORT_HEALTH_OK:
		return FAULT_NONE;
	case IBV_PORT_HEALTH_DEGRADED:
		return degraded(&s, health.failed);
	case IBV_PORT_HEALTH_FAILED:
		return not_up(&s);
	default:
		return unread_minimum(&s, health.checked);
	}
}

static struct finding *judge_member(const struct judged_port *s,
				    const struct bond_member *member)
{
	const char *bond = s->port->bond;
	struct finding *finding = NULL;

	switch (member->state.value) {
	case MEMBER_DOWN:
		finding = ADD(s, BOND_DEGRADED, "%s, a member of %s, is down",
			      member->netdev, bond);
		explain_down(s->port, finding);
		break;
	case MEMBER_OUTSIDE:
	case MEMBER_OUT_OF_SYNC:
		finding = ADD(s, BOND_DEGRADED, "%s, a member of %s, is %s",
			      member->netdev, bond,
			      member->state.value == MEMBER_OUTSIDE ?
				      "outside the aggregator" :
				      "out of sync, and carries nothing");
		finding_advise(
			finding,
			"Its link is up, but LACP has not joined it: compare its speed and its switch port's group with the others'.");
		break;
	default:
		break;
	}
	return finding;
}

void judge_bond(const struct device *device, const struct port *port,
		struct report *report)
{
	const struct judged_port s = { .device = device,
				       .port = port,
				       .report = report };

	vec_for_each(member, &port->members) {
		struct finding *finding = judge_member(&s, member);

		if (finding)
			finding->subject = xstrdup(member->netdev);
		if (!member->state.known)
			unread(&s, format_path("member %s", member->netdev));
	}
}
