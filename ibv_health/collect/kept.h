/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Files that are read again and again. They stay open while descriptors last,
 * since that makes a read several times cheaper.
 */
#ifndef IBV_HEALTH_COLLECT_KEPT_H
#define IBV_HEALTH_COLLECT_KEPT_H

#include "hostio/hostfs.h"

struct kept_file {
	char *path; /* relative to the device's directory, or absolute */
	int fd;
};

/*
 * An open file of a sysroot goes stale when another is renamed over it, which
 * changes its directory. In sysfs it gives ENODEV instead.
 */
struct kept_dir {
	struct kept_file file;
	struct timespec changed;
	bool settled; /* a further change would get another time */
};

/* Raises the limit if it may, and leaves room for reading so many devices. */
void kept_set_budget(size_t devices);

/* Takes over path. */
void kept_init(struct kept_file *file, char *path);
int kept_read(struct kept_file *file, const struct hostdir *dir,
	      char value[HOSTFS_VALUE_SIZE]);
void kept_free(struct kept_file *file);

/* Takes over path, which is empty for dir itself. Call it before reading there. */
void kept_dir_init(struct kept_dir *kept, const struct hostdir *dir,
		   char *path);
bool kept_dir_changed(struct kept_dir *kept, const struct hostdir *dir);

#endif
