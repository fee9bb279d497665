/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Facts of the host as a whole. In the reading process each function reads its
 * fact and writes it to the wire; in the parent it takes it from there.
 */
#ifndef IBV_HEALTH_COLLECT_SYSTEM_H
#define IBV_HEALTH_COLLECT_SYSTEM_H

#include "collect/wire.h"

void system_carry_name(struct wire *wire, struct host *host);
void system_carry_boot_id(struct wire *wire, struct host *host);
void system_carry_gpu(struct wire *wire, struct host *host);
/* Which uverbs node each device has, and whether /dev has it. */
void system_carry_uverbs(struct wire *wire, struct host *host);

#endif
