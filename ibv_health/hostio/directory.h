/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The names in an open directory. Each call returns 0 or a positive errno. */
#ifndef IBV_HEALTH_HOSTIO_DIRECTORY_H
#define IBV_HEALTH_HOSTIO_DIRECTORY_H

#include <dirent.h>

#include "base/vec.h"

/* Fills an empty names, sorted and without "." and "..". glob may be NULL. */
int directory_read(DIR *stream, const char *glob, struct strings *names);

/*
 * The same for sysfs, where an entry that is removed or renamed during a pass
 * can make the kernel skip or repeat its neighbour. It reads until two passes
 * agree. If none do, names has all that it saw, and some may be gone.
 */
int directory_read_steady(DIR *stream, const char *glob, struct strings *names);

/* Adds each entry's inode number and name, in the order of one pass. */
int directory_imprint(DIR *stream, struct bytes *imprint);

#endif
