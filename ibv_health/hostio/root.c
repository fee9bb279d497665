// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the examined host's paths, and lets none lead out of a sysroot. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "hostio/root.h"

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

int root_set(const char *dir)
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

const char *root_real_path(void)
{
	return root_path;
}

int hostfs_root_fd(void)
{
	return root_fd;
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

/* Whether a name beneath parent can go to the kernel as it is, with no root to keep. */
static bool is_direct(const struct hostdir *parent)
{
	return hostfs_is_live() && (!parent || parent->fd >= 0);
}

static int direct_fd(const struct hostdir *parent)
{
	return parent ? parent->fd : AT_FDCWD;
}

int root_open(const struct hostdir *parent, const char *name, int flags)
{
	char *path;
	int fd, err;

	flags |= O_CLOEXEC | (flags & O_PATH ? 0 : O_NOCTTY);
	if (*name == '/')
		parent = NULL;
	if (is_direct(parent))
		return openat(direct_fd(parent), name, flags);
	if (parent && parent->fd >= 0) {
		fd = open_confined(parent->fd, name, flags, STAY_BENEATH);
		if (fd >= 0 || errno == ENOENT)
			return fd;
	}
	path = hostdir_path(parent, name);
	fd = hostfs_is_live() ?
		     open(path, flags) :
		     open_confined(root_fd, path, flags, STAY_IN_ROOT);
	if (fd < 0 && !hostfs_is_live() &&
	    (errno == ENOENT || errno == ENOSYS || errno == EPERM))
		fd = open_if_inside(path, flags);
	err = errno;
	free(path);
	errno = err;
	return fd;
}

ssize_t root_read_link(const struct hostdir *parent, const char *name,
		       char target[PATH_MAX])
{
	ssize_t len;
	int fd, err;

	if (is_direct(parent))
		return readlinkat(direct_fd(parent), name, target, PATH_MAX);
	fd = root_open(parent, name, O_PATH | O_NOFOLLOW);
	if (fd < 0)
		return -1;
	len = readlinkat(fd, "", target, PATH_MAX);
	err = errno;
	close(fd);
	errno = err;
	return len;
}

int root_stat(const struct hostdir *parent, const char *name, int flags,
	      struct stat *st)
{
	int fd, err;

	if (is_direct(parent))
		return fstatat(direct_fd(parent), name, st,
			       flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0) ?
			       errno :
			       0;
	fd = root_open(parent, name, O_PATH | flags);
	if (fd < 0)
		return errno;
	err = fstat(fd, st) ? errno : 0;
	close(fd);
	return err;
}
