/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads one process from /proc. */
#ifndef IBV_HEALTH_SOURCE_PROCESS_H
#define IBV_HEALTH_SOURCE_PROCESS_H

#include "source/open_files.h"

extern const struct field process_fields[];

/* Adds one for each in /proc, by pid. Returns 0 or a positive errno. */
int processes_list(struct processes *processes);
void processes_free(struct processes *processes);
bool process_exists(const struct process *process);

/* Each of these reads a part of the process with that pid, if it may. */

/* What any user may know: its name, its uid and its job. */
void process_identify(struct process *process);
/* After that. A directory service may block this. */
void process_name_user(struct process *process);
/* Which of these nodes' devices it has open. Sets process->read. */
void process_find_devices(const struct uverbs_nodes *nodes,
			  struct node_views *views, struct process *process);
/* Its libraries, as their names show them. A stuck process blocks this. */
void process_find_libraries(struct process *process);
/* What the files of those add. A stuck file system blocks this. */
void process_examine_libraries(struct process *process);

#endif
