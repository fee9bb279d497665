/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The kernel's RDMA drivers, and how each differs from the rest. */
#ifndef IBV_HEALTH_MODEL_DRIVER_H
#define IBV_HEALTH_MODEL_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#include "model/counter_info.h"

/* Counters that wrap. pma is for counters/, and its absence for hw_counters/. */
struct counter_wrap {
	const char *glob;
	bool pma;
	unsigned int bits; /* 0 if these do not */
};

/* PCI device ids; a zeroed range has none. */
struct pci_range {
	uint32_t first, last;
};

struct driver {
	const char *name; /* also how its devices' names begin, by default */
	/* A glob for the driver of its bus device, often the Ethernet one. */
	const char *bus_driver;
	const char *module; /* whose version counts; NULL for the bus driver's */
	const char *provider;

	/* The module that makes an RDMA device of these PCI functions. */
	const char *rdma_module;
	uint32_t pci_vendor;
	struct pci_range pci_devices[2];
	/*
	 * The vendor's functions that should have an RDMA device, though their
	 * class is not InfiniBand. Most Ethernet adapters run without RDMA on
	 * purpose, and nothing on the bus tells which, so few drivers have any.
	 */
	uint32_t rdma_class; /* without the programming interface */
	struct pci_range rdma_devices;

	bool has_counters;
	/* Both end with an empty row, or are NULL. The first match counts. */
	const struct counter_info *own_counters; /* they overrule the catalogue */
	const struct counter_wrap *wraps;
	bool counts_by_ip_version; /* so counter_sums applies */
	bool all_ones_is_unknown; /* what it gives for a value that it cannot decode */

	/* It makes up a width and a speed from the netdev's, and caps them. */
	bool derives_rate;
	/* Opening a device, or reading a port's counters, takes commands on a queue that can die. */
	bool has_admin_queue;
	unsigned int roce_headers; /* bytes of a netdev's MTU; 0 for the usual */
	const char *dma_buf_since; /* the release of Linux, or NULL */
};

/* It ends with an empty one. */
extern const struct driver drivers[];

static inline bool pci_range_has(struct pci_range range, uint32_t device)
{
	return range.last && device >= range.first && device <= range.last;
}

/* Each gives NULL for one that is not known, or for NULL. */
const struct driver *driver_by_name(const char *name);
const struct driver *driver_by_bus(const char *bus_driver);
/* A guess, for input that shows only a device's name. */
const struct driver *driver_by_device(const char *device);
/* The one whose range of ids fits best. */
const struct driver *driver_by_function(uint32_t vendor, uint32_t device);

#endif
