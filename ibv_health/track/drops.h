/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Tells of the drops of a port and of its bond's members, and remembers the real ones. */
#ifndef IBV_HEALTH_TRACK_DROPS_H
#define IBV_HEALTH_TRACK_DROPS_H

#include "model/host.h"
#include "model/sample.h"

/* A setting of a netdev that differs from its reading at before_ms. */
struct changed_setting {
	const char *name;
	uint64_t before_ms;
};

/* One round's reading of a port, whose series have their rises. */
struct drop_input {
	struct sample *sample;
	struct port_sample *ps;
	const struct device *device;
	const struct port *port; /* or NULL */
	uint64_t keep_ms; /* for how long a drop is remembered */
	bool fell; /* the port's state shows a drop */
	VEC(struct changed_setting) changed;
};

void track_drops(const struct drop_input *now);

#endif
