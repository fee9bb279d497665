// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Carries values from the reading process to its parent. */
#include "collect/wire.h"

void wire_bytes(struct wire *wire, void *bytes, size_t len)
{
	if (!len)
		return;
	if (wire->reading) {
		if (len > wire->len - wire->pos)
			diag_die("the reading process sent a short message");
		memcpy(bytes, wire->data + wire->pos, len);
		wire->pos += len;
		return;
	}
	if (len > wire->cap - wire->len) {
		wire->cap = 2 * (wire->len + len) + 512;
		wire->data = xreallocarray(wire->data, wire->cap, 1);
	}
	memcpy(wire->data + wire->len, bytes, len);
	wire->len += len;
}

void wire_string(struct wire *wire, char **text)
{
	uint32_t size = *text ? strlen(*text) + 1 : 0;

	wire_value(wire, &size);
	if (wire->reading) {
		free(*text);
		*text = size ? xcalloc(size, 1) : NULL;
	}
	if (*text)
		wire_bytes(wire, *text, size);
}

void wire_strings(struct wire *wire, struct strings *strings)
{
	wire_vec(wire, strings);
	vec_for_each(text, strings)
		wire_string(wire, text);
}

void wire_counters(struct wire *wire, struct counters *counters)
{
	wire_vec(wire, counters);
	vec_for_each(counter, counters) {
		wire_string(wire, &counter->name);
		wire_value(wire, &counter->source);
		wire_value(wire, &counter->reading);
		wire_value(wire, &counter->saturated);
	}
}

static void wire_port(struct wire *wire, struct port *port)
{
	wire_value(wire, &port->num);
	wire_value(wire, &port->state);
	wire_value(wire, &port->phys_state);
	wire_value(wire, &port->rate_mbps);
	wire_value(wire, &port->lanes);
	wire_string(wire, &port->speed);
	wire_value(wire, &port->effective_mbps);
	wire_value(wire, &port->mtu_bytes);
	wire_value(wire, &port->lid);
	wire_value(wire, &port->lmc);
	wire_value(wire, &port->sm_lid);
	wire_value(wire, &port->cap_mask);
	wire_value(wire, &port->guid);
	wire_string(wire, &port->link_layer);
	wire_string(wire, &port->netdev);
	wire_counters(wire, &port->counters);
}

/* The members that collect_host() derives afterwards are left out. */
void wire_device(struct wire *wire, struct device *device)
{
	wire_string(wire, &device->name);
	wire_value(wire, &device->read);
	wire_value(wire, &device->node_type);
	wire_string(wire, &device->type);
	wire_string(wire, &device->firmware);
	wire_string(wire, &device->hardware);
	wire_value(wire, &device->node_guid);
	wire_value(wire, &device->system_guid);
	wire_value(wire, &device->port_count);
	wire_vec(wire, &device->ports);
	vec_for_each(port, &device->ports)
		wire_port(wire, port);
	wire_counters(wire, &device->counters);
	wire_strings(wire, &device->problems);
	wire_string(wire, &device->board_id);
	wire_string(wire, &device->driver);
	wire_string(wire, &device->parent);
	wire_value(wire, &device->is_vf);
	wire_value(wire, &device->verbs);
	wire_value(wire, &device->verbs_errno);
	wire_value(wire, &device->context_refused);
}
