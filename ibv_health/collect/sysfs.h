/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads a device's attributes from its directory under /sys/class/infiniband. */
#ifndef IBV_HEALTH_COLLECT_SYSFS_H
#define IBV_HEALTH_COLLECT_SYSFS_H

#include "hostio/hostfs.h"
#include "model/host.h"
#include "model/selection.h"

/* Notes why a value of the device is unknown. */
void sysfs_problem(struct device *device, const char *file, const char *reason);

void sysfs_read_node_type(const struct hostdir *dir, struct device *device);
void sysfs_read_identity(const struct hostdir *dir, struct device *device);
void sysfs_read_topology(const struct hostdir *dir, struct device *device);
/* Adds the selected ports, with their numbers alone. */
void sysfs_list_ports(const struct hostdir *dir,
		      const struct selection *selection, struct device *device);
/* what is a mask of enum collect_what. */
void sysfs_read_port(const struct hostdir *dir, unsigned int what,
		     struct device *device, struct port *port);
int sysfs_open_port(const struct hostdir *dir, uint32_t num,
		    struct hostdir *port_dir);

#endif
