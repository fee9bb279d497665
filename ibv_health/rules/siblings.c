// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Holds a port against its likes on the same host, which needs no configuration. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/likeness.h"
#include "rules/siblings.h"

static bool is_comparable(const struct device *device, const struct port *port)
{
	/* A bond that has lost a member has a finding of its own. */
	vec_for_each(member, &port->members)
		if (!number_is(member->working, true))
			return false;
	return port_role(port) == PORT_NETWORK && port_is_up(port) &&
	       !port_is_nominal(device, port) && port->rate_mbps.known;
}

/*
 * 0 for a bond, and for a rate that comes from the netdev: the kernel makes up
 * their widths.
 */
static uint64_t real_lanes(const struct port *port)
{
	return port->bond || port->netdev_mbps.known ? 0 : port->lanes.value;
}

/*
 * The like ports that are faster, or wider, than one port: how many, and the lowest
 * value among them.
 */
struct ports_ahead {
	size_t count;
	uint64_t least;
};

static void compare(struct ports_ahead *ahead, uint64_t own, uint64_t other)
{
	if (own && other > own)
		ahead->least =
			ahead->count++ ? MIN(ahead->least, other) : other;
}

/* Nearly always false, which spares each sample the comparing of names. */
static bool is_behind_any(const struct host *host, const struct port *port)
{
	vec_for_each(device, &host->devices)
		vec_for_each(other, &device->ports)
			if (other->rate_mbps.value > port->rate_mbps.value ||
			    other->lanes.value > port->lanes.value)
				return true;
	return false;
}

struct finding *judge_against_likes(const struct host *host,
				    const struct device *device,
				    const struct port *port,
				    struct report *report)
{
	struct ports_ahead faster = {}, wider = {};
	size_t likes = 0;

	if (!is_comparable(device, port) || !is_behind_any(host, port))
		return NULL;
	vec_for_each(other, &host->devices) {
		vec_for_each(like, &other->ports) {
			if (!is_comparable(other, like) ||
			    !like->bond != !port->bond ||
			    !ports_are_alike(device, port, other, like))
				continue;
			likes++;
			compare(&faster, port->rate_mbps.value,
				like->rate_mbps.value);
			compare(&wider, real_lanes(port), real_lanes(like));
		}
	}
	if (2 * faster.count > likes)
		return report_add(report, FINDING_PORT_DIFFERS, device->name,
				  number_of(port->num),
				  "%s Gb/s, but %zu of %zu like ports have %s",
				  format_gbps(port->rate_mbps.value),
				  faster.count, likes,
				  format_gbps(faster.least));
	if (2 * wider.count > likes)
		return report_add(
			report, FINDING_PORT_DIFFERS, device->name,
			number_of(port->num),
			"%" PRIu64
			" lane%s, but %zu of %zu like ports have %" PRIu64,
			port->lanes.value, plural(port->lanes.value),
			wider.count, likes, wider.least);
	return NULL;
}

static bool has_like_port(const struct device *other, struct likeness likeness)
{
	vec_for_each(port, &other->ports)
		if (port_role(port) == PORT_NETWORK &&
		    !likeness_compare(likeness_of(other, port), likeness))
			return true;
	return false;
}

/*
 * Whether the device's card has no port up, on any link layer. An unread port may
 * be up.
 */
static bool is_down(const struct host *host, const struct device *device)
{
	vec_for_each(other, &host->devices) {
		if (!devices_share_card(device, other))
			continue;
		if (other->read != READ_DONE || other->ports_incomplete)
			return false;
		vec_for_each(port, &other->ports)
			if (port_role(port) == PORT_NETWORK &&
			    (port_is_up(port) || !port->state.known))
				return false;
	}
	return true;
}

struct like_cards count_like_cards(const struct host *host,
				   const struct device *device,
				   const struct port *port)
{
	struct likeness likeness = likeness_of(device, port);
	VEC(const struct device *) firsts = {};
	struct like_cards cards = {};

	/* Text shows no slot, and only Mellanox's GUIDs tell what a card is. */
	if (host->from_text && !(device->system_guid.value &&
				 text_after(device->type ?: "", "MT")))
		return cards;
	vec_for_each(other, &host->devices) {
		bool counts = has_like_port(other, likeness);

		vec_for_each(first, &firsts)
			counts = counts && !devices_share_card(*first, other);
		if (!counts)
			continue;
		*vec_push(&firsts) = other;
		cards.all++;
		cards.down += is_down(host, other);
	}
	cards.own_is_down = is_down(host, device);
	vec_free(&firsts);
	return cards;
}
