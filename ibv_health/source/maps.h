/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds libibverbs, its providers and the libraries above in the text of /proc/PID/maps. */
#ifndef IBV_HEALTH_SOURCE_MAPS_H
#define IBV_HEALTH_SOURCE_MAPS_H

#include "model/process.h"

#define MAPS_MAX_SIZE (64 << 20)
#define MAPS_MAX_LIBRARIES 16

/* Adds each distinct one, up to the limit, cutting the text up. */
void maps_find_libraries(char *text, struct process *process);

#endif
