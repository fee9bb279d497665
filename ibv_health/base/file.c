// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Whole files that the user names. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"

#define TEMP_LETTERS 6
#define LETTER "[0-9A-Za-z]"
#define TEMP_GLOB "." LETTER LETTER LETTER LETTER LETTER LETTER

/* Returns the bytes read, or a negative errno. */
static ssize_t read_by(int fd, char *buf, size_t size, uint64_t deadline)
{
	for (;;) {
		struct pollfd wait = { .fd = fd, .events = POLLIN };
		int ready = poll(&wait, 1, deadline_left(deadline));
		ssize_t got;

		if (!ready)
			return -ETIMEDOUT;
		got = ready < 0 ? -1 : read(fd, buf, size);
		if (got >= 0)
			return got;
		if (errno != EINTR && errno != EAGAIN)
			return -errno;
	}
}

/* 0 for a pipe or a device. */
static uint64_t regular_size(int fd)
{
	struct stat st;

	return !fstat(fd, &st) && S_ISREG(st.st_mode) ? st.st_size : 0;
}

int file_slurp_fd(int fd, size_t limit, uint64_t timeout_ms, char **data,
		  size_t *len)
{
	uint64_t deadline = deadline_after(timeout_ms);
	uint64_t expected = regular_size(fd);
	size_t size = 4096 + expected, used = 0;
	ssize_t got;
	char *buf;

	if (expected > limit)
		return EFBIG;
	buf = xreallocarray(NULL, size + 1, 1);
	while ((got = read_by(fd, buf + used, size - used, deadline)) > 0) {
		used += got;
		if (used > limit) {
			got = -EFBIG;
			break;
		}
		if (used == size) {
			size = size > limit / 2 ? limit + 1 : 2 * size;
			buf = xreallocarray(buf, size + 1, 1);
		}
	}
	if (got) {
		free(buf);
		return -got;
	}
	buf[used] = '\0';
	*data = buf;
	*len = used;
	return 0;
}

/* Without O_NONBLOCK, opening a FIFO waits for a writer without end. */
static int open_to_read(const char *path)
{
	return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
}

int file_slurp(const char *path, size_t limit, uint64_t timeout_ms, char **data,
	       size_t *len)
{
	int fd = open_to_read(path), err;

	if (fd < 0)
		return errno;
	err = file_slurp_fd(fd, limit, timeout_ms, data, len);
	close(fd);
	return err;
}

int file_stream(const char *path, size_t limit, uint64_t timeout_ms,
		file_take_fn *take, void *context)
{
	int fd = path ? open_to_read(path) : STDIN_FILENO;
	uint64_t deadline = deadline_after(timeout_ms);
	char piece[64 * 1024];
	size_t total;
	ssize_t got = 0;

	if (fd < 0)
		return errno;
	total = regular_size(fd) > limit ? SIZE_MAX : 0;
	while (total <= limit &&
	       (got = read_by(fd, piece, sizeof(piece), deadline)) > 0) {
		uint64_t before = clock_ms(CLOCK_MONOTONIC);

		total += got;
		take(context, piece, got);
		deadline += clock_ms(CLOCK_MONOTONIC) - before;
	}
	if (path)
		close(fd);
	return total > limit ? EFBIG : -got;
}

int file_write_all(int fd, const void *data, size_t len)
{
	const char *next = data;

	while (len) {
		ssize_t put = write(fd, next, len);

		if (put < 0 && errno != EINTR)
			return errno;
		if (put > 0) {
			next += put;
			len -= put;
		}
	}
	return 0;
}

void file_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int file_open_subdir(int parent, const char *name, mode_t mode, int *dir)
{
	*dir = -1;
	if (mkdirat(parent, name, mode) && errno != EEXIST)
		return errno;
	*dir = openat(parent, name,
		      O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	return *dir < 0 ? errno : 0;
}

/* Such an ending, as ".backup" or ".260105", may be a person's. */
static bool is_meaningful(const char *ending)
{
	return !ending[strspn(ending, "abcdefghijklmnopqrstuvwxyz")] ||
	       !ending[strspn(ending, "0123456789")];
}

/* Its name is one that file_remove_leftovers() knows. */
static int make_temp(char *temp)
{
	char *ending = strrchr(temp, '.') + 1;
	int fd;

	while ((fd = mkostemp(temp, O_CLOEXEC)) >= 0 && is_meaningful(ending)) {
		unlink(temp);
		close(fd);
		memset(ending, 'X', TEMP_LETTERS);
	}
	return fd;
}

void file_remove_leftovers(const char *path)
{
	char *folder = xstrndup(path, basename(path) - path);
	DIR *dir = opendir(*folder ? folder : ".");
	size_t len = strlen(basename(path));
	const struct dirent *entry;
	struct stat st;

	while (dir && (entry = readdir(dir))) {
		const char *name = entry->d_name;

		if (!strncmp(name, basename(path), len) &&
		    !fnmatch(TEMP_GLOB, name + len, 0) &&
		    !is_meaningful(name + len + 1) &&
		    !fstatat(dirfd(dir), name, &st, AT_SYMLINK_NOFOLLOW) &&
		    S_ISREG(st.st_mode) && st.st_uid == geteuid())
			unlinkat(dirfd(dir), name, 0);
	}
	if (dir)
		closedir(dir);
	free(folder);
}

int file_replace(const char *path, mode_t mode, const void *data, size_t len)
{
	struct stat st;
	char *temp;
	int fd, err;

	if (!lstat(path, &st) && !S_ISREG(st.st_mode))
		return S_ISDIR(st.st_mode) ? EISDIR : EINVAL;

	temp = xasprintf("%s.XXXXXX", path);
	fd = make_temp(temp);
	if (fd < 0) {
		err = errno;
		free(temp);
		return err;
	}
	err = fchmod(fd, mode) ? errno : file_write_all(fd, data, len);
	if (close(fd) && !err)
		err = errno;
	if (!err && rename(temp, path))
		err = errno;
	if (err)
		unlink(temp);
	free(temp);
	return err;
}

int file_replace_synced(int dir, const char *name, mode_t mode,
			int (*fill)(void *context, int fd), void *context)
{
	const char *part = format_path("%s.part", name);
	int fd, err;

	unlinkat(dir, part, 0);
	fd = openat(dir, part, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (fd < 0)
		return errno;
	err = fill(context, fd);
	if (!err && fsync(fd))
		err = errno;
	if (close(fd) && !err)
		err = errno;
	if (!err && renameat(dir, part, dir, name))
		err = errno;
	if (err)
		unlinkat(dir, part, 0);
	else
		fsync(dir);
	return err;
}
