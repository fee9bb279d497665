// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The only file that opens the examined host's paths. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "collect/hostfs.h"

/* Older headers lack <linux/openat2.h>. */
struct open_request {
	uint64_t flags, mode, resolve;
};

enum {
	NR_OPENAT2 = 437,
	STAY_BENEATH = 0x08,
	STAY_IN_ROOT = 0x10,
};

static int root_fd = -1;
static char *root_path;

int hostfs_set_root(const char *dir)
{
	char *path = realpath(dir, NULL);
	int fd = path ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	int err = errno;

	if (fd < 0) {
		free(path);
		return err;
	}
	if (root_fd >= 0)
		close(root_fd);
	free(root_path);
	root_fd = fd;
	root_path = path;
	return 0;
}

bool hostfs_is_live(void)
{
	return root_fd < 0;
}

int hostfs_root_fd(void)
{
	return root_fd;
}

static char *join(const struct hostdir *parent, const char *name)
{
	return parent ? xasprintf("%s/%s", parent->path, name) : xstrdup(name);
}

static int open_confined(int dir, const char *name, int flags, int resolve)
{
	struct open_request how = { .flags = flags, .resolve = resolve };
	int fd;

	/* EAGAIN: some rename on this machine raced with the look-up. */
	do
		fd = syscall(NR_OPENAT2, dir, name, &how, sizeof(how));
	while (fd < 0 && errno == EAGAIN);
	return fd;
}

/*
 * Opens path as this machine resolves it, if that ends inside the root. It
 * serves kernels before 5.6, and links that spell out the root's own path.
 */
static int open_if_inside(const char *path, int flags)
{
	char *outer = xasprintf("%s/%s", root_path, path), *real, *last = NULL;
	size_t len = strlen(root_path);
	int fd = -1, err = ENOENT;

	if (flags & O_NOFOLLOW) {
		last = strrchr(outer, '/');
		*last = '\0';
	}
	real = realpath(outer, NULL);
	if (last)
		*last = '/';
	if (!real) {
		err = errno;
	} else if (len == 1 || (!strncmp(real, root_path, len) &&
				(real[len] == '/' || !real[len]))) {
		fd = open(outer, flags);
		err = errno;
	}
	free(real);
	free(outer);
	errno = err;
	return fd;
}

static int open_path(const struct hostdir *parent, const char *name, int flags)
{
	char *path;
	int fd, err;

	flags |= O_CLOEXEC | (flags & O_PATH ? 0 : O_NOCTTY);
	if (hostfs_is_live())
		return openat(parent ? parent->fd : AT_FDCWD, name, flags);

	if (parent) {
		fd = open_confined(parent->fd, name, flags, STAY_BENEATH);
		if (fd >= 0 || errno == ENOENT)
			return fd;
	}
	path = join(parent, name);
	fd = open_confined(root_fd, path, flags, STAY_IN_ROOT);
	if (fd < 0 && (errno == ENOENT || errno == ENOSYS || errno == EPERM))
		fd = open_if_inside(path, flags);
	err = errno;
	free(path);
	errno = err;
	return fd;
}

int hostfs_open_dir(const struct hostdir *parent, const char *name,
		    struct hostdir *dir)
{
	dir->path = NULL;
	dir->fd = open_path(parent, name, O_RDONLY | O_DIRECTORY);
	if (dir->fd < 0)
		return errno;
	dir->path = join(parent, name);
	return 0;
}

void hostfs_close_dir(struct hostdir *dir)
{
	if (dir->fd >= 0)
		close(dir->fd);
	free(dir->path);
	*dir = (struct hostdir){ .fd = -1 };
}

int hostfs_open(const struct hostdir *parent, const char *name, int *fd)
{
	*fd = open_path(parent, name, O_RDONLY);
	return *fd < 0 ? errno : 0;
}

/* One read: each further one on sysfs could be another firmware command. */
static int finish_value(char *value, ssize_t len)
{
	int err = len < 0 ? errno : 0;

	if (len == HOSTFS_VALUE_SIZE)
		err = EFBIG;
	else if (len > 0 && memchr(value, '\0', len))
		err = EILSEQ;
	if (len < 0 || err)
		len = 0;
	value[len - (len && value[len - 1] == '\n')] = '\0';
	return err;
}

static int read_and_close(int fd, char *value)
{
	int err = finish_value(
		value, fd < 0 ? -1 : read(fd, value, HOSTFS_VALUE_SIZE));

	if (fd >= 0)
		close(fd);
	return err;
}

int hostfs_read(const struct hostdir *parent, const char *name,
		char value[HOSTFS_VALUE_SIZE])
{
	return read_and_close(open_path(parent, name, O_RDONLY), value);
}

int hostfs_read_own(const char *path, char value[HOSTFS_VALUE_SIZE])
{
	return read_and_close(open(path, O_RDONLY | O_CLOEXEC), value);
}

int hostfs_reread(int fd, char value[HOSTFS_VALUE_SIZE])
{
	return finish_value(value, pread(fd, value, HOSTFS_VALUE_SIZE, 0));
}

char *hostfs_read_string(const struct hostdir *parent, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];

	return hostfs_read(parent, name, value) ? NULL : xstrdup(value);
}

int hostfs_slurp(const struct hostdir *parent, const char *name, size_t limit,
		 uint64_t timeout_ms, char **data, size_t *len)
{
	int fd = open_path(parent, name, O_RDONLY | O_NONBLOCK), err;

	if (fd < 0)
		return errno;
	err = file_slurp_fd(fd, limit, timeout_ms, data, len);
	close(fd);
	return err;
}

int hostfs_list(const struct hostdir *parent, const char *name,
		struct strings *entries)
{
	int fd = open_path(parent, name, O_RDONLY | O_DIRECTORY), err;
	DIR *dir = fd < 0 ? NULL : fdopendir(fd);
	struct dirent *entry;

	if (!dir) {
		err = errno;
		if (fd >= 0)
			close(fd);
		return err;
	}
	while (errno = 0, entry = readdir(dir))
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			strings_add(entries, xstrdup(entry->d_name));
	err = errno;
	closedir(dir);
	strings_sort(entries);
	return err;
}

char *hostfs_link_target(const struct hostdir *parent, const char *name)
{
	int fd = open_path(parent, name, O_PATH | O_NOFOLLOW);
	char target[PATH_MAX];
	ssize_t len;

	if (fd < 0)
		return NULL;
	len = readlinkat(fd, "", target, sizeof(target));
	close(fd);
	return len > 0 ? xstrndup(target, len) : NULL;
}

char *hostfs_link_name(const struct hostdir *parent, const char *name)
{
	char *target = hostfs_link_target(parent, name);

	if (target)
		xreplace(&target, basename(target));
	return target;
}

static int stat_path(const struct hostdir *parent, const char *name, int flags,
		     struct stat *st)
{
	int fd = open_path(parent, name, O_PATH | flags), err;

	if (fd < 0)
		return errno;
	err = fstat(fd, st) ? errno : 0;
	close(fd);
	return err;
}

bool hostfs_exists(const struct hostdir *parent, const char *name)
{
	struct stat st;

	return !stat_path(parent, name, O_NOFOLLOW, &st);
}

int hostfs_stat(const struct hostdir *parent, const char *name, struct stat *st)
{
	return stat_path(parent, name, 0, st);
}

int hostfs_access(const struct hostdir *parent, const char *name)
{
	char *path = join(parent, name);
	struct stat st;
	int err = hostfs_stat(parent, name, &st);

	if (!err && faccessat(hostfs_is_live() ? AT_FDCWD : root_fd,
			      path + !hostfs_is_live(), R_OK | W_OK, 0))
		err = errno;
	free(path);
	return err;
}
