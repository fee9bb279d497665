// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looks into a shared library's file, which any user may have put there. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/trace.h"
#include "hostio/hostfs.h"
#include "hostio/library_file.h"
#include "hostio/recording.h"

/* The names of its symbols come before its code, and are far shorter than this. */
#define HEAD_SIZE (128 << 10)

/* These two give stat() another device than maps, and may add high bits to the inode. */
static bool is_wanted(int fd, const struct stat *st,
		      const struct file_identity *wanted)
{
	struct statfs fs;

	if (st->st_dev == wanted->device)
		return st->st_ino == wanted->inode;
	return (uint32_t)st->st_ino == (uint32_t)wanted->inode &&
	       !fstatfs(fd, &fs) &&
	       (fs.f_type == OVERLAYFS_SUPER_MAGIC ||
		fs.f_type == BTRFS_SUPER_MAGIC);
}

/* The name may lead to a device or a pipe by now, so it is opened only after a look. */
static int open_regular(const struct hostdir *parent, const char *name,
			const struct file_identity *wanted, int *fd)
{
	int place = root_open(parent, name, O_PATH), err = ESTALE;
	struct stat st;

	if (place < 0)
		return errno;
	if (!fstat(place, &st) && S_ISREG(st.st_mode) &&
	    (!wanted || !hostfs_is_live() || is_wanted(place, &st, wanted))) {
		*fd = open(format_path("/proc/self/fd/%d", place),
			   O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		err = *fd < 0 ? errno : 0;
	}
	close(place);
	return err;
}

struct number library_file_has(const struct hostdir *parent, const char *name,
			       const struct file_identity *wanted,
			       const char *version)
{
	char *head = xreallocarray(NULL, HEAD_SIZE, 1);
	struct number found = NUMBER_UNKNOWN;
	struct trace_entry trace;
	ssize_t len = 0;
	int fd = -1, err;

	trace_begin(&trace, "read", parent ? parent->path : NULL, name);
	err = open_regular(parent, name, wanted, &fd);
	if (!err) {
		len = read(fd, head, HEAD_SIZE);
		err = len < 0 ? errno : 0;
		close(fd);
	}
	if (len >= SELFMAG && !memcmp(head, ELFMAG, SELFMAG))
		found = number_of(
			!!memmem(head, len, version, strlen(version)));
	trace_end(&trace, err, "%zd bytes", len);
	/* A snapshot keeps just enough for the same answer. */
	if (found.known)
		note_value(parent, name, 0,
			   format_path(ELFMAG " %s",
				       found.value ? version : "-"));
	free(head);
	return found;
}
