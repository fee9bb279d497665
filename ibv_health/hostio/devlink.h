/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Asks an adapter's devlink health reporters. */
#ifndef IBV_HEALTH_HOSTIO_DEVLINK_H
#define IBV_HEALTH_HOSTIO_DEVLINK_H

#include "hostio/reply.h"

/*
 * Gives "NAME:errors", "NAME:failed" and "NAME:recovers" for each reporter of the
 * function itself. It waits, and gives EBUSY, as rtnl_guard_get() does.
 */
int devlink_health(const char *bus, const char *function, uint64_t wait_until,
		   struct reply *reply);

#endif
