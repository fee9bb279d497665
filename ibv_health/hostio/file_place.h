/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What /proc/PID/fdinfo tells an open file by. */
#ifndef IBV_HEALTH_HOSTIO_FILE_PLACE_H
#define IBV_HEALTH_HOSTIO_FILE_PLACE_H

#include <stdbool.h>
#include <stdint.h>

#include "hostio/hostdir.h"

struct file_place {
	uint64_t mount, inode;
};

/* False before Linux 5.14, which gives no inode. */
bool file_place_parse(const char *fdinfo, struct file_place *place);
/* Of a character device, which is not opened. Returns 0 or a positive errno. */
int file_place_of_node(const struct hostdir *parent, const char *name,
		       struct file_place *place, uint64_t *rdev);

#endif
