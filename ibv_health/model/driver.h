/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The kernel's RDMA drivers, and how each differs from the rest. */
#ifndef IBV_HEALTH_MODEL_DRIVER_H
#define IBV_HEALTH_MODEL_DRIVER_H

#include <stdbool.h>

struct driver {
	const char *name; /* also how its devices' names begin, by default */
	/* A glob for the driver of its bus device, often the Ethernet one. */
	const char *bus_driver;
	const char *module; /* whose version counts; NULL for the bus driver's */
	const char *provider;
	bool has_counters;
	/* It makes up a width and a speed from the netdev's, and caps them. */
	bool derives_rate;
};

/* Each gives NULL for one that is not known, or for NULL. */
const struct driver *driver_by_name(const char *name);
const struct driver *driver_by_bus(const char *bus_driver);
/* A guess, for input that shows only a device's name. */
const struct driver *driver_by_device(const char *device);

bool driver_is(const struct driver *driver, const char *name);

#endif
