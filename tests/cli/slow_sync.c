// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* fsync() does not return for as long as the file $SLOW_SYNC exists, and adds a byte to it. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int fd)
{
	const char *path = getenv("SLOW_SYNC") ?: "";
	int mark = open(path, O_WRONLY | O_APPEND);

	if (mark >= 0 && (write(mark, "x", 1) != 1 || close(mark)))
		abort();
	while (!access(path, F_OK))
		usleep(10000);
	return syscall(SYS_fsync, fd);
}
