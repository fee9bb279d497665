// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Preloaded, it adds 1 ms to every read of a file, as firmware would. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static ssize_t slow_read(int fd, void *buf, size_t size)
{
	const struct timespec delay = { .tv_nsec = 1000000 };
	struct stat st;

	if (!fstat(fd, &st) && S_ISREG(st.st_mode))
		nanosleep(&delay, NULL);
	return syscall(SYS_read, fd, buf, size);
}

extern __typeof__(slow_read) preloaded_read __asm__("read")
	__attribute__((alias("slow_read")));
