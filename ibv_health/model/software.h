/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What names tell of a process: the libraries above verbs, and its job. */
#ifndef IBV_HEALTH_MODEL_SOFTWARE_H
#define IBV_HEALTH_MODEL_SOFTWARE_H

#include <stddef.h>

/* "libfabric", "ucx", "nccl", "rccl" or "nccl-net"; NULL for any other file. */
const char *software_family(const char *path);
/*
 * The release, as far as the file's or a directory's name tells it. Failing that,
 * the version of the library's interface, as "so.1.25.0". Else NULL.
 */
char *software_version(const char *path);

/*
 * Finds a Slurm job's id or a pod's UID in the text of /proc/PID/cgroup, and makes
 * a copy; or NULL. The scheduler is "slurm" or "kubernetes".
 */
char *software_job(const char *cgroups, const char **scheduler);
/* What a scheduler, which may be NULL, calls its work: "job" or "pod". */
const char *software_job_noun(const char *scheduler);

#endif
