/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What a device sits on: its bus device, its driver and its kind of function. */
#ifndef IBV_HEALTH_SOURCE_BUS_H
#define IBV_HEALTH_SOURCE_BUS_H

#include "source/read_context.h"

/* That of the device in dir, or NULL. */
const struct driver *find_driver(const struct hostdir *dir);
/* The path of the function whose health is this device's to report, or NULL. */
static inline const char *own_function(const struct device *device)
{
	return device->is_vf || !device_has_role(device, PORT_NETWORK) ?
		       NULL :
		       device->function;
}

#endif
