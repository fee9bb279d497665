/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* An open directory of the examined host. */
#ifndef IBV_HEALTH_HOSTIO_HOSTDIR_H
#define IBV_HEALTH_HOSTIO_HOSTDIR_H

#include <string.h>

#include "base/alloc.h"

/* sysfs gives at most a page, and this holds one with its NUL. */
#define HOSTFS_VALUE_SIZE 4097

struct hostdir {
	int fd; /* with -1, names are looked up by the path */
	char *path; /* as the examined host names it */
};

static inline char *hostdir_path(const struct hostdir *parent, const char *name)
{
	if (!parent || *name == '/')
		return xstrdup(name);
	return xasprintf("%s/%s", parent->path, name);
}

#endif
