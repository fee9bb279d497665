/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the names of a process's files tell of the libraries that it runs. */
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

#endif
