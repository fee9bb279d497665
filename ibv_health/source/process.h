/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads one process from /proc. */
#ifndef IBV_HEALTH_SOURCE_PROCESS_H
#define IBV_HEALTH_SOURCE_PROCESS_H

#include "source/read_context.h"

extern const struct field process_fields[];

/* Adds one for each in /proc, by pid. Returns 0 or a positive errno. */
int processes_list(struct processes *processes);

/* Each of these reads a part of the process with that pid, if it may. */

/* What any user may know: its name, its user and its job. */
void process_identify(struct process *process);
/* Which of these nodes' devices it has open. Sets process->read. */
void process_find_devices(const struct uverbs_nodes *nodes,
			  struct process *process);
/*
 * Adds to its libraries: one that is ending loses its mappings before its files.
 * A stuck process blocks this.
 */
void process_find_libraries(struct process *process);

#endif
