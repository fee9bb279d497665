/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lets through one call at a time of those that take the kernel's network locks. */
#ifndef IBV_HEALTH_HOSTIO_RTNL_GUARD_H
#define IBV_HEALTH_HOSTIO_RTNL_GUARD_H

#include "hostio/reply.h"

/*
 * As reply_get(). Waits its turn until wait_until, on CLOCK_MONOTONIC. EBUSY,
 * without asking, if that does not come, or while another such call of this or an
 * earlier run is stuck: each further one would wait behind it for ever.
 */
int rtnl_guard_get(const char *subject, const char *topic, uint64_t wait_until,
		   reply_ask_fn *ask, void *query, struct reply *reply);

#endif
