// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The role of each port, as far as saved text shows it. */
#include "base/text.h"
#include "saved/roles.h"

/* No adapter has more Ethernet cables than this. */
#define MAX_CABLES 4

static bool on_one_chip(const struct device *a, const struct device *b)
{
	return a->system_guid.value &&
	       a->system_guid.value == b->system_guid.value;
}

static bool has_parent(const struct host *host, const struct device *card)
{
	vec_for_each(other, &host->devices)
		if (on_one_chip(card, other) && other->type &&
		    !device_has_vf_type(other))
			return true;
	return false;
}

static bool is_bridge(const struct host *host, const struct device *card,
		      const struct port *port)
{
	uint64_t functions = 0, caps = 0;

	if (!port_is_infiniband(port) ||
	    !number_is(port->rate_mbps, BRIDGE_MBPS) ||
	    !text_equal(card->type, BRIDGE_TYPE))
		return false;
	vec_for_each(other, &host->devices) {
		if (!on_one_chip(card, other) ||
		    !text_equal(other->type, BRIDGE_TYPE))
			continue;
		functions++;
		caps |= other->ports.len ? other->ports.at->cap_mask.value : 0;
	}
	return functions == BRIDGE_FUNCTIONS && (caps & CAP_SM_DISABLED);
}

static bool is_bare(const struct device *card, const struct port *port)
{
	if (port_is_infiniband(port) || port->guid.value)
		return false;
	return port->cap_mask.known ? !port->cap_mask.value :
				      card->port_count.value > MAX_CABLES;
}

/* The uplink is the last port, unless the first one does RoCE. */
static bool is_representor(const struct device *card, const struct port *port)
{
	return card->port_count.value > 1 && is_bare(card, port) &&
	       (port->num < card->port_count.value ||
		!is_bare(card, card->ports.at));
}

void saved_assign_roles(struct host *host, const struct selection *selection)
{
	vec_for_each(card, &host->devices) {
		card->is_smi = text_after(card->name, "smi");
		card->is_vf =
			device_has_vf_type(card) && has_parent(host, card);
		vec_for_each(port, &card->ports) {
			enum port_role role = role_of_function(card);

			if (is_representor(card, port))
				role = PORT_REPRESENTOR;
			else if (is_bridge(host, card, port))
				role = PORT_MANAGEMENT;
			port->lacks_roce = number_is(card->port_count, 1) &&
					   port_is_roce(card, port) &&
					   is_bare(card, port);
			port->role = number_of(
				role_unless_named(selection, card, port, role));
		}
	}
}
