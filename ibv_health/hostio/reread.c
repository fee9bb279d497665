// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Files that are read in every round, within the limit on descriptors. */
#include <errno.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "hostio/reread.h"

enum {
	SPARE_DESCRIPTORS = 128,
	/* Its directory, a port's, and the file or socket being read. */
	DESCRIPTORS_A_DEVICE = 3,
	MAX_DESCRIPTORS = 1 << 16,
	/* The pauses between the tries of a file that has worked, or never has. */
	SHORT_PAUSE_MS = 30,
	LONGEST_SHORT_PAUSE_MS = 2000,
	LONG_PAUSE_MS = 2000,
	LONGEST_PAUSE_MS = 3600 * 1000,
};

static atomic_long budget, in_use;

void reread_set_budget(size_t devices)
{
	static struct rlimit limit;

	if (!limit.rlim_cur && !getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max < MAX_DESCRIPTORS ?
					 limit.rlim_max :
					 MAX_DESCRIPTORS;
		if (setrlimit(RLIMIT_NOFILE, &limit))
			getrlimit(RLIMIT_NOFILE, &limit);
	}
	budget = (long)limit.rlim_cur - SPARE_DESCRIPTORS -
		 (long)devices * DESCRIPTORS_A_DEVICE;
}

static int acquire(struct reread_file *file, const struct hostdir *dir)
{
	int err = 0;

	if (file->fd < 0) {
		err = hostfs_open(dir, file->path, &file->fd);
		in_use += !err;
	}
	return err;
}

static void release(struct reread_file *file)
{
	if (file->fd < 0)
		return;
	close(file->fd);
	file->fd = -1;
	in_use--;
}

static void pause_reading(struct reread_file *file)
{
	if (file->worked)
		file->pause_ms = MIN(MAX(2 * file->pause_ms, SHORT_PAUSE_MS),
				     LONGEST_SHORT_PAUSE_MS);
	else
		file->pause_ms = MIN(MAX(8 * file->pause_ms, LONG_PAUSE_MS),
				     LONGEST_PAUSE_MS);
	file->retry_ms = deadline_after(file->pause_ms);
}

uint32_t reread_find(struct reread *reread, const char *path)
{
	const struct reread_file *file = vec_find(
		it, &reread->files, reread->next, !strcmp(it->path, path));

	if (file)
		return file - reread->files.at + 1;
	*vec_push(&reread->files) =
		(struct reread_file){ .path = xstrdup(path), .fd = -1 };
	return reread->files.len;
}

int reread_value(struct reread *reread, const struct hostdir *dir,
		 uint32_t handle, bool back_off, char value[HOSTFS_VALUE_SIZE])
{
	struct reread_file *file = &reread->files.at[handle - 1];
	int err;

	reread->next = handle;
	if (file->pause_ms && deadline_left(file->retry_ms))
		return file->err;

	err = acquire(file, dir) ?:
		      hostfs_reread(dir, file->path, file->fd, value);
	if (err || in_use > budget)
		release(file);
	if (file->worked && !file->err && (err == ENODEV || err == ENOENT))
		reread->stale = true;
	file->err = err;
	/* These two are about the content, which the driver did give. */
	if (!err || err == EFBIG || err == EILSEQ) {
		file->worked = true;
		file->pause_ms = 0;
	} else if (back_off) {
		pause_reading(file);
	}
	return err;
}

void reread_close(struct reread *reread)
{
	vec_for_each(file, &reread->files)
		release(file);
	reread->stale = false;
}

void reread_free(struct reread *reread)
{
	vec_for_each(file, &reread->files) {
		release(file);
		free(file->path);
	}
	vec_free(&reread->files);
}
