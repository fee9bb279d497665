/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which adapters and ports are alike, and so should be set up and perform alike. */
#ifndef IBV_HEALTH_MODEL_LIKENESS_H
#define IBV_HEALTH_MODEL_LIKENESS_H

#include "model/host.h"

/* Like ports have the same of each. What is unknown is empty or NULL. */
struct likeness {
	const char *driver, *board, *link_layer;
};

/* With no port, that of the adapter alone. It borrows their strings. */
struct likeness likeness_of(const struct device *device,
			    const struct port *port);
/* An order, in which like ones are equal. */
int likeness_compare(struct likeness a, struct likeness b);

static inline bool ports_are_alike(const struct device *a,
				   const struct port *port_a,
				   const struct device *b,
				   const struct port *port_b)
{
	return !likeness_compare(likeness_of(a, port_a),
				 likeness_of(b, port_b));
}

/* Whether both are functions of one card, or one device. */
bool devices_share_card(const struct device *a, const struct device *b);

#endif
