/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Whole files that the user names. Each call returns 0 or a positive errno. */
#ifndef IBV_HEALTH_BASE_FILE_H
#define IBV_HEALTH_BASE_FILE_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define FILE_NO_TIMEOUT UINT32_MAX

/*
 * Reads fd to its end into a new buffer, and adds a NUL. EFBIG if it holds
 * more than limit bytes; ETIMEDOUT if it has not ended in timeout_ms.
 */
int file_slurp_fd(int fd, size_t limit, uint64_t timeout_ms, char **data,
		  size_t *len);
int file_slurp(const char *path, size_t limit, uint64_t timeout_ms, char **data,
	       size_t *len);

/*
 * Hands over what the file holds piece by piece, with the same errors. The time
 * that take() needs does not count. A NULL path is standard input.
 */
typedef void file_take_fn(void *context, const char *bytes, size_t len);
int file_stream(const char *path, size_t limit, uint64_t timeout_ms,
		file_take_fn *take, void *context);

int file_write_all(int fd, const void *data, size_t len);
/* Closes it unless it is -1, and makes it that. */
void file_close(int *fd);
/* Opens a directory in another, and makes it first if need be. It follows no link. */
int file_open_subdir(int parent, const char *name, mode_t mode, int *dir);

static inline bool file_disk_is_full(int err)
{
	return err == ENOSPC || err == EDQUOT;
}

/*
 * Replaces path in one step, so that a reader sees the old or the new content.
 * EINVAL if it exists and is not a regular file: root must not lose /dev/null.
 */
int file_replace(const char *path, mode_t mode, const void *data, size_t len);
/* Removes what a file_replace() that was killed has left. None may be running. */
void file_remove_leftovers(const char *path);
/*
 * Replaces a file in a directory that has one writer, such that a power cut too
 * leaves the old content or the new. fill() writes that into NAME.part.
 */
int file_replace_synced(int dir, const char *name, mode_t mode,
			int (*fill)(void *context, int fd), void *context);

#endif
