/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads one process from /proc. */
#ifndef IBV_HEALTH_SOURCE_PROCESS_H
#define IBV_HEALTH_SOURCE_PROCESS_H

#include "source/visit.h"

extern const struct field process_fields[];

/* Reads what any user may know of the process with that pid. */
void process_identify(struct process *process);

#endif
