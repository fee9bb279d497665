// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Disk space that the recorder holds, to spend on faults once the disk is full. */
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "history/reserve.h"
#include "model/number.h"

#define RESERVE_NAME "ibv_health.reserve"
#define BLOCK 4096ULL
#define PARTS_OF_FREE 8

static void measure(struct reserve *reserve)
{
	struct stat st;

	reserve->size = fstat(reserve->fd, &st) ? 0 : st.st_size;
}

void reserve_take(struct reserve *reserve, int dir, uint64_t most)
{
	uint64_t size = 0;
	struct statvfs fs;

	file_close(&reserve->fd);
	if (most >= BLOCK)
		reserve->fd = openat(dir, RESERVE_NAME,
				     O_RDWR | O_CREAT | O_NOFOLLOW |
					     O_NONBLOCK | O_CLOEXEC,
				     0600);
	measure(reserve);
	if (!fstatvfs(dir, &fs))
		size = MIN(most, (reserve->size +
				  (uint64_t)fs.f_bavail * fs.f_frsize) /
					 PARTS_OF_FREE) /
		       BLOCK * BLOCK;
	if (size > reserve->size)
		fallocate(reserve->fd, 0, 0, (off_t)size);
	measure(reserve);
	reserve->full_size = reserve->size;
}

bool reserve_spend(struct reserve *reserve, uint64_t len)
{
	uint64_t left = minus_capped(reserve->size, (len / BLOCK + 2) * BLOCK);

	if (!reserve->size || ftruncate(reserve->fd, (off_t)left))
		return false;
	reserve->size = left;
	return true;
}

bool reserve_refill(struct reserve *reserve)
{
	int err = 0;

	if (reserve->size >= reserve->full_size)
		return true;
	if (fallocate(reserve->fd, 0, 0, (off_t)reserve->full_size))
		err = errno;
	measure(reserve);
	return !file_disk_is_full(err);
}

void reserve_end(struct reserve *reserve, int dir, bool keep)
{
	if (reserve->fd >= 0 && !keep)
		unlinkat(dir, RESERVE_NAME, 0);
	file_close(&reserve->fd);
}
