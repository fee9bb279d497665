// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Preloaded, it adds 1 ms to every read of a file, as firmware would. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static void hold_up(int fd)
{
	const struct timespec delay = { .tv_nsec = 1000000 };
	struct stat st;

	if (!fstat(fd, &st) && S_ISREG(st.st_mode))
		nanosleep(&delay, NULL);
}

static ssize_t slow_read(int fd, void *buf, size_t size)
{
	hold_up(fd);
	return syscall(SYS_read, fd, buf, size);
}

static ssize_t slow_pread(int fd, void *buf, size_t size, off_t offset)
{
	hold_up(fd);
	return syscall(SYS_pread64, fd, buf, size, offset);
}

extern __typeof__(slow_pread) preloaded_pread __asm__("pread")
	__attribute__((alias("slow_pread")));
extern __typeof__(slow_read) preloaded_read __asm__("read")
	__attribute__((alias("slow_read")));
