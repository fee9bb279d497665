// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Starts and ends a child process that may get stuck in a driver. */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/trace.h"
#include "hostio/hostfs.h"
#include "reader/child.h"

enum {
	REAP_MS = 100,
	NR_CLOSE_RANGE = 436,
};

static VEC(pid_t) unreaped;

static void close_between(unsigned int first, unsigned int last)
{
	long limit;

	if (first > last || !syscall(NR_CLOSE_RANGE, first, last, 0))
		return;
	limit = sysconf(_SC_OPEN_MAX);
	for (long fd = first; fd <= last && fd < limit && fd < 65536; fd++)
		close(fd);
}

pid_t child_fork(int *child_fd)
{
	pid_t parent = getpid(), child = fork();
	int root = hostfs_root_fd(), low, high, inert;

	if (child)
		return child;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(1);

	if (*child_fd <= STDERR_FILENO)
		*child_fd =
			fcntl(*child_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	/* Libraries write to these numbers, so they stay taken. */
	inert = open("/", O_PATH);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(inert, fd);
	trace_enter_child();

	low = root >= 0 && root < *child_fd ? root : *child_fd;
	high = root > *child_fd ? root : *child_fd;
	close_between(STDERR_FILENO + 1, low - 1);
	close_between(low + 1, high - 1);
	close_between(high + 1, INT_MAX);
	return 0;
}

void child_end(pid_t child, int fd)
{
	struct pollfd hangup = { .fd = fd };

	kill(child, SIGKILL);
	/* The channel closes when the last thread is on its way out. */
	if (poll(&hangup, 1, REAP_MS) > 0)
		waitpid(child, NULL, 0);
	else
		*vec_push(&unreaped) = child;
	close(fd);
	trace_relay();

	vec_remove_if(pid, &unreaped, waitpid(*pid, NULL, WNOHANG), (void)0);
}
