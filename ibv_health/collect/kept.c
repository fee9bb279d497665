// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Files that are read again and again, within the limit on descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "collect/kept.h"

enum {
	/* For the devices that are being discovered, and all else. */
	SPARE_DESCRIPTORS = 128,
	/* Its directory, and the file or socket being read. */
	DESCRIPTORS_A_DEVICE = 2,
	MAX_DESCRIPTORS = 1 << 16,
	OPEN_TRIES = 200,
	/* File times advance by the timer tick, or on old file systems by 2 s. */
	FINE_TIME_MS = 20,
	COARSE_TIME_MS = 2000,
};

static atomic_long budget, in_use;

void kept_set_budget(size_t devices)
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

void kept_init(struct kept_file *file, char *path)
{
	file->path = path;
	file->fd = -1;
}

static int acquire(struct kept_file *file, const struct hostdir *dir)
{
	int err, tries = OPEN_TRIES;

	if (file->fd >= 0)
		return 0;
	/* Other readers are about to give theirs back. */
	while ((err = hostfs_open(*file->path == '/' ? NULL : dir, file->path,
				  &file->fd)) == EMFILE &&
	       --tries)
		sleep_ms(1);
	if (err)
		return err;
	/* In a sysroot that saves a tenth of each read. sysfs has no such time. */
	if (++in_use <= budget && !hostfs_is_live())
		fcntl(file->fd, F_SETFL, O_NOATIME);
	return 0;
}

static void release(struct kept_file *file)
{
	if (file->fd < 0)
		return;
	close(file->fd);
	file->fd = -1;
	in_use--;
}

int kept_read(struct kept_file *file, const struct hostdir *dir,
	      char value[HOSTFS_VALUE_SIZE])
{
	int err = acquire(file, dir) ?: hostfs_reread(file->fd, value);

	if (err || in_use > budget)
		release(file);
	return err;
}

void kept_free(struct kept_file *file)
{
	release(file);
	xreplace(&file->path, NULL);
}

/* Zero for a directory that is not there. */
static struct timespec change_time(struct kept_dir *kept,
				   const struct hostdir *dir)
{
	struct stat st = {};

	/* Closing a second descriptor would drop the lock of stuck.h. */
	if (!*kept->file.path)
		fstat(dir->fd, &st);
	else if (!acquire(&kept->file, dir))
		fstat(kept->file.fd, &st);
	if (in_use > budget)
		release(&kept->file);
	return st.st_ctim;
}

void kept_dir_init(struct kept_dir *kept, const struct hostdir *dir, char *path)
{
	int64_t now = (int64_t)clock_ms(CLOCK_REALTIME), age;

	kept_init(&kept->file, path);
	kept->changed = change_time(kept, dir);
	age = now - kept->changed.tv_sec * 1000LL -
	      kept->changed.tv_nsec / 1000000;
	kept->settled = llabs(age) >
			(kept->changed.tv_nsec ? FINE_TIME_MS : COARSE_TIME_MS);
}

bool kept_dir_changed(struct kept_dir *kept, const struct hostdir *dir)
{
	struct timespec now = change_time(kept, dir);

	return !kept->settled || now.tv_sec != kept->changed.tv_sec ||
	       now.tv_nsec != kept->changed.tv_nsec;
}
