/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which job a process belongs to, as its cgroup tells. */
#ifndef IBV_HEALTH_MODEL_SCHEDULER_H
#define IBV_HEALTH_MODEL_SCHEDULER_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Finds a job's id or a pod's UID in the text of /proc/PID/cgroup, and makes a copy;
 * or NULL. The scheduler is "slurm", "pbs", "lsf" or "kubernetes".
 */
char *scheduler_find_job(const char *cgroups, const char **scheduler);
/* Prints a line of that file in which the job, and nothing else, can be found. */
void scheduler_print_cgroup(FILE *out, const char *scheduler, const char *job);
bool scheduler_has_pods(const char *scheduler);
/* What a scheduler, which may be NULL, calls its work: "job" or "pod". */
const char *scheduler_noun(const char *scheduler);
/* Whether a job is the one that someone named, perhaps as PBS does: "17.server". */
bool scheduler_job_is(const char *job, const char *named);

#endif
