/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The files of one device that are read in every round. They stay open while
 * descriptors last, since that makes a read of sysfs several times cheaper.
 */
#ifndef IBV_HEALTH_HOSTIO_REREAD_H
#define IBV_HEALTH_HOSTIO_REREAD_H

#include <stdint.h>

#include "hostio/hostfs.h"

struct reread_file {
	char *path;
	int fd;
	bool worked; /* ever */
	int err; /* of the last read */
	uint64_t pause_ms, retry_ms;
};

/* A zeroed one is empty. Paths are relative to dir, or absolute. */
struct reread {
	VEC(struct reread_file) files;
	size_t next; /* the file that is likely to be asked for */
	bool stale; /* a file has gone since the last reread_close() */
};

/* Raises the limit if it may, and leaves room for reading so many devices. */
void reread_set_budget(size_t devices);

/* A file's handle, which is never 0 and lasts until reread_free(). */
uint32_t reread_find(struct reread *reread, const char *path);
/*
 * As hostfs_read(). A driver may log each read that it refuses, so with
 * back_off a failure is repeated from memory for a while.
 */
int reread_value(struct reread *reread, const struct hostdir *dir,
		 uint32_t handle, bool back_off, char value[HOSTFS_VALUE_SIZE]);
/* Closes them all, and remembers which of them fail. */
void reread_close(struct reread *reread);
void reread_free(struct reread *reread);

#endif
