/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the files of a process's libraries tell beyond their names. */
#ifndef IBV_HEALTH_SOURCE_LIBRARY_FILES_H
#define IBV_HEALTH_SOURCE_LIBRARY_FILES_H

#include "hostio/hostdir.h"
#include "model/process.h"

/* dir is the process's in /proc. A file system that gives no answer blocks this. */
void library_files_examine(const struct hostdir *dir, struct process *process);
/* Whether the libibverbs at that path of the host has this patchset. */
struct number library_files_patched(const char *path);

#endif
