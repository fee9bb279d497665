/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds and reads the counters of a device and its ports. */
#ifndef IBV_HEALTH_COLLECT_COUNTERS_H
#define IBV_HEALTH_COLLECT_COUNTERS_H

#include "hostio/hostfs.h"
#include "model/host.h"

/* The counters of one port, or of the device itself, and where they are. */
struct counter_set {
	struct counters counters; /* names are unique */
	/* For each counter: relative to the device's directory, or absolute. */
	struct strings paths;
	bool wide; /* for counter_is_saturated() */
	/* sysfs has no hw_counters/, as in another network namespace. */
	bool try_netlink;
};

/* If not, nothing may touch the device's own hw_counters/. */
bool counters_of_device_are_safe(const struct hostdir *dir);
/* Lists them without reading any. port is NULL for the device's own. */
void counters_discover(const struct hostdir *dir, const struct port *port,
		       struct counter_set *set);
/* Sets the reading from a file's value; NULL if it could not be read. */
void counter_parse(struct counter *counter, const char *value, bool wide);

/* Discovers and reads all of them once. */
void counters_read(const struct hostdir *dir, struct device *device);

#endif
