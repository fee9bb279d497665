/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the kernel's release, and each device's driver and open contexts. */
#ifndef IBV_HEALTH_COLLECT_SOFTWARE_H
#define IBV_HEALTH_COLLECT_SOFTWARE_H

#include "model/versions.h"

/* versions->host must have been read with COLLECT_TOPOLOGY. */
void software_collect(struct versions *versions, uint64_t timeout_ms);

#endif
