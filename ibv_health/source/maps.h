/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds libibverbs and the libraries above it in the text of /proc/PID/maps. */
#ifndef IBV_HEALTH_SOURCE_MAPS_H
#define IBV_HEALTH_SOURCE_MAPS_H

#include "model/process.h"

#define MAPS_MAX_SIZE (64 << 20)
#define MAPS_MAX_LIBRARIES 16

/* Adds each distinct one, up to the limit, cutting the text up. */
void maps_find_libraries(char *text, struct process *process);
/* Makes "65.0" from "libibverbs.so.1.18.65.0"; NULL if it names no release. */
char *maps_release(const char *file_name);

#endif
