// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which adapters and ports are alike. */
#include "model/likeness.h"

struct likeness likeness_of(const struct device *device,
			    const struct port *port)
{
	/* ibstat's text has no board, and the chip is the nearest thing to it. */
	bool has_board = device->board_id && *device->board_id;

	return (struct likeness){
		device->family ? device->family->name : device->driver,
		has_board ? device->board_id : device->type,
		port ? port->link_layer : NULL,
	};
}

int likeness_compare(struct likeness a, struct likeness b)
{
	int order = strcmp(a.driver ?: "", b.driver ?: "");

	order = order ?: strcmp(a.board ?: "", b.board ?: "");
	return order ?: strcmp(a.link_layer ?: "", b.link_layer ?: "");
}

/*
 * Mellanox gives a card one system image GUID, also across the two slots of a
 * socket-direct card. Others give each function its own, so the slot counts too.
 */
bool devices_share_card(const struct device *a, const struct device *b)
{
	const char *dot = a->parent ? strrchr(a->parent, '.') : NULL;

	return a == b ||
	       (a->system_guid.value &&
		a->system_guid.value == b->system_guid.value) ||
	       (dot && b->parent &&
		!strncmp(a->parent, b->parent, dot + 1 - a->parent));
}
