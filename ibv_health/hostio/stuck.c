// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Keeps repeated runs from piling up readers behind one stuck device.
 *
 * A reader holds a shared lock on the device's directory, at the offset of its
 * thread id. That needs no file, blocks nobody and ends with the reader. Anyone
 * can take such a lock, so it counts only if its holder runs as us or as root,
 * and has been killed while that thread lives on.
 */
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "hostio/stuck.h"

/* Bounds the search, however many locks others hold. */
#define MAX_PROBES 64
#define MAX_RUNNING_MS 50

/*
 * A killed thread that runs is either on its way out, or between two sleeps of
 * a driver that polls. A later look tells which.
 */
static bool sleeps_in_kernel(const char *path, char *status)
{
	for (int ms = 0; ms < MAX_RUNNING_MS; ms++) {
		if (hostfs_read_own(path, status))
			return false;
		if (!strstr(status, "\nState:\tR"))
			break;
		sleep_ms(1);
	}
	return strstr(status, "\nState:\tD");
}

static bool is_stuck(pid_t pid, long long tid)
{
	char path[64], status[HOSTFS_VALUE_SIZE];
	const char *line;
	unsigned long uid;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	line = hostfs_read_own(path, status) ? NULL : strrchr(status, ')');
	if (!line || strncmp(line, ") Z", 3))
		return false;

	snprintf(path, sizeof(path), "/proc/%d/task/%lld/status", pid, tid);
	if (!sleeps_in_kernel(path, status))
		return false;
	line = strstr(status, "\nUid:");
	if (!line)
		return false;
	uid = strtoul(line + strlen("\nUid:"), NULL, 10);
	return !uid || uid == getuid();
}

/* The kernel names any one lock in a range, so both sides of it remain. */
static bool has_stuck_reader(int fd, off_t start, off_t end, int *probes)
{
	struct flock lock = { .l_type = F_WRLCK,
			      .l_start = start,
			      .l_len = end - start };

	if (start >= end || (*probes)++ >= MAX_PROBES ||
	    fcntl(fd, F_GETLK, &lock) || lock.l_type == F_UNLCK ||
	    lock.l_len != 1)
		return false;
	return is_stuck(lock.l_pid, lock.l_start) ||
	       has_stuck_reader(fd, start, lock.l_start, probes) ||
	       has_stuck_reader(fd, lock.l_start + 1, end, probes);
}

bool stuck_try_enter(const struct hostdir *device, pid_t *marked)
{
	/* Only the reading process gets here, and it does not fork. */
	static _Thread_local pid_t thread;
	struct flock mark = { .l_type = F_RDLCK, .l_len = 1 };
	int probes = 0;

	thread = thread ?: (pid_t)syscall(SYS_gettid);
	mark.l_start = thread;
	if (*marked == mark.l_start)
		return true;
	if (*marked)
		fcntl(device->fd, F_SETLK,
		      &(struct flock){ .l_type = F_UNLCK });
	else if (has_stuck_reader(device->fd, 1, INT32_MAX, &probes))
		return false;
	fcntl(device->fd, F_SETLK, &mark);
	*marked = mark.l_start;
	return true;
}
