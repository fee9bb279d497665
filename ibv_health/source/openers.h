/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the processes that opened the devices, at the least cost to the host. */
#ifndef IBV_HEALTH_SOURCE_OPENERS_H
#define IBV_HEALTH_SOURCE_OPENERS_H

#include "model/setup.h"

/*
 * Adds those that created a context on a device of nodes, by pid and with nothing
 * but their devices; and to unseen, why there may be more. The last call's
 * result is before.
 */
void openers_find(const struct uverbs_nodes *nodes,
		  const struct processes *before, struct processes *openers,
		  struct strings *unseen);

#endif
