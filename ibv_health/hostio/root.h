/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Finds the examined host's paths, and lets none lead out of a sysroot. */
#ifndef IBV_HEALTH_HOSTIO_ROOT_H
#define IBV_HEALTH_HOSTIO_ROOT_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "hostio/hostdir.h"

/* Whether this machine is the examined one, so that verbs and netlink apply. */
bool hostfs_is_live(void);
/* The descriptor that a child must keep open, or -1. */
int hostfs_root_fd(void);

/* The rest is for hostfs.c. This one returns 0 or an errno. */
int root_set(const char *dir);
/* NULL on a live host. */
const char *root_real_path(void);
/* As openat() and readlinkat(). */
int root_open(const struct hostdir *parent, const char *name, int flags);
ssize_t root_read_link(const struct hostdir *parent, const char *name,
		       char target[PATH_MAX]);
/* flags may be O_NOFOLLOW. Returns 0 or an errno. */
int root_stat(const struct hostdir *parent, const char *name, int flags,
	      struct stat *st);

#endif
