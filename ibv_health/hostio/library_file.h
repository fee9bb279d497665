/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Looks into a shared library's file, which any user may have put there. */
#ifndef IBV_HEALTH_HOSTIO_LIBRARY_FILE_H
#define IBV_HEALTH_HOSTIO_LIBRARY_FILE_H

#include "hostio/hostdir.h"
#include "model/number.h"

/* How /proc/PID/maps tells a file from others. */
struct file_identity {
	uint64_t device, inode;
};

/*
 * Whether the library has that name among its symbols' versions. Unknown if the file
 * cannot be read, is no library, or on a live host is not the one that is wanted,
 * if any is. It blocks for as long as the file system does.
 */
struct number library_file_has(const struct hostdir *parent, const char *name,
			       const struct file_identity *wanted,
			       const char *version);

#endif
