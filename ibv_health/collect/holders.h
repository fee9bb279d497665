/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the processes that hold each device. */
#ifndef IBV_HEALTH_COLLECT_HOLDERS_H
#define IBV_HEALTH_COLLECT_HOLDERS_H

#include "model/versions.h"

/* Follows software_collect(). */
void holders_collect(struct versions *versions, uint64_t timeout_ms);

#endif
