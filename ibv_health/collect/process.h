/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads one process from /proc. Any of it may block: see isolate.h. */
#ifndef IBV_HEALTH_COLLECT_PROCESS_H
#define IBV_HEALTH_COLLECT_PROCESS_H

#include "collect/isolate.h"
#include "model/versions.h"

/*
 * Finds which of the devices in versions the process has open and, if any, what
 * it is. Sends the job's receiver one or more messages for wire_process().
 */
void process_read(const struct versions *versions, uint32_t pid,
		  struct job *job);
void wire_process(struct wire *wire, struct process *process);

/* The process that a thread belongs to. */
struct number process_of_thread(uint32_t tid);

#endif
