/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Opens a device briefly, for what only verbs can tell. */
#ifndef IBV_HEALTH_COLLECT_VERBS_H
#define IBV_HEALTH_COLLECT_VERBS_H

#include "hostio/hostfs.h"
#include "model/host.h"

/* Whether opening the device would add anything. what is enum collect_what. */
bool verbs_wanted(const struct hostdir *dir, unsigned int what);
/* Sets device->verbs, and the values of the ports that it could query. */
void verbs_read(const struct hostdir *dir, unsigned int what,
		struct device *device);

#endif
