/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Opens a device briefly, for what only verbs can tell. */
#ifndef IBV_HEALTH_HOSTIO_VERBS_H
#define IBV_HEALTH_HOSTIO_VERBS_H

#include "hostio/hostdir.h"
#include "hostio/reply.h"
#include "model/host.h"

/*
 * Asks what wanted names of SOURCE_HEALTH and SOURCE_SPEED; ENOENT if it did not
 * try. The reply has "outcome" (enum device_verbs), "errno", "context_refused",
 * and for each port N that answered, "N.state" and the like.
 */
int verbs_query(const struct hostdir *dir, const struct device *device,
		source_set wanted, struct reply *reply);

#endif
