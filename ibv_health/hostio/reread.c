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
	/* File times advance by the timer tick, or on old file systems by 2 s. */
	FINE_TIME_MS = 20,
	COARSE_TIME_MS = 2000,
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

static struct reread_file *find(const struct reread_files *files, size_t hint,
				const char *path)
{
	for (size_t i = 0; i < files->len; i++) {
		struct reread_file *file = &files->at[(hint + i) % files->len];

		if (!strcmp(file->path, path))
			return file;
	}
	return NULL;
}

static struct reread_file *add(struct reread_files *files, const char *path)
{
	struct reread_file *file = vec_push(files);

	file->path = xstrdup(path);
	file->fd = -1;
	return file;
}

static void clear(struct reread_files *files)
{
	vec_for_each(file, files) {
		release(file);
		free(file->path);
	}
	vec_free(files);
}

/* Zero for a directory that is not there. */
static struct timespec change_time(struct reread_file *watched,
				   const struct hostdir *dir)
{
	struct stat st = {};

	/* Closing a second descriptor of dir would drop the lock of stuck.h. */
	if (!*watched->path)
		fstat(dir->fd, &st);
	else if (!acquire(watched, dir))
		fstat(watched->fd, &st);
	if (in_use > budget)
		release(watched);
	return st.st_ctim;
}

/*
 * An open file of sysfs gives ENODEV once it is gone. One of a sysroot goes on
 * giving its old content, and only its directory's time shows the change.
 */
void reread_watch(struct reread *reread, const struct hostdir *dir,
		  const char *path)
{
	struct reread_file *watched;
	int64_t age;

	/* If it is missing, its parent shows when it comes. */
	if (hostfs_is_live() || find(&reread->dirs, 0, path) ||
	    (*path && !hostfs_exists(dir, path)))
		return;
	watched = add(&reread->dirs, path);
	watched->changed = change_time(watched, dir);
	age = (int64_t)clock_ms(CLOCK_REALTIME) -
	      watched->changed.tv_sec * 1000LL -
	      watched->changed.tv_nsec / 1000000;
	/* A further change might leave so recent a time as it is. */
	if (llabs(age) <=
	    (watched->changed.tv_nsec ? FINE_TIME_MS : COARSE_TIME_MS))
		watched->changed.tv_nsec = -1;
}

static void watch_parent(struct reread *reread, const struct hostdir *dir,
			 const char *path)
{
	char *parent = xstrndup(path, (strrchr(path, '/') ?: path) - path);

	reread_watch(reread, dir, parent);
	free(parent);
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
	struct reread_file *file = find(&reread->files, reread->next, path) ?:
					   add(&reread->files, path);

	return file - reread->files.at + 1;
}

int reread_value(struct reread *reread, const struct hostdir *dir,
		 uint32_t handle, bool back_off, char value[HOSTFS_VALUE_SIZE])
{
	struct reread_file *file = &reread->files.at[handle - 1];
	int err;

	reread->next = handle;
	if (file->fd < 0)
		watch_parent(reread, dir, file->path);
	if (file->pause_ms && deadline_left(file->retry_ms))
		return file->err;

	err = acquire(file, dir) ?: hostfs_reread(file->fd, value);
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

bool reread_is_stale(struct reread *reread, const struct hostdir *dir)
{
	vec_for_each(watched, &reread->dirs) {
		struct timespec now = change_time(watched, dir);

		if (now.tv_sec == watched->changed.tv_sec &&
		    now.tv_nsec == watched->changed.tv_nsec)
			continue;
		/* The file that failed may be the one that was replaced. */
		vec_for_each(file, &reread->files)
			file->pause_ms = 0;
		return true;
	}
	return reread->stale;
}

void reread_close(struct reread *reread)
{
	vec_for_each(file, &reread->files)
		release(file);
	clear(&reread->dirs);
	reread->stale = false;
}

void reread_free(struct reread *reread)
{
	clear(&reread->files);
	clear(&reread->dirs);
}
