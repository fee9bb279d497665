/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Asks an adapter's devlink health reporters. */
#ifndef IBV_HEALTH_HOSTIO_DEVLINK_H
#define IBV_HEALTH_HOSTIO_DEVLINK_H

#include "hostio/reply.h"

/* Gives "NAME:errors" and "NAME:failed" for each reporter of the function itself. */
int devlink_health(const char *function, struct reply *reply);

#endif
