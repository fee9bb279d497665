// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A read of an open file waits for as long as the file says "stuck", as in a driver. */
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STUCK "stuck"

ssize_t pread(int fd, void *buf, size_t size, off_t offset)
{
	for (;;) {
		ssize_t len = syscall(SYS_pread64, fd, buf, size, offset);

		if (len < 1 || memcmp(buf, STUCK, MIN(len, strlen(STUCK))))
			return len;
		usleep(10000);
	}
}
