// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The time since boot stands still, at the milliseconds in the file $SIMULATED_CLOCK. */
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The descriptors of the wait between two samples. */
#define SAMPLING_FDS 3
#define LOOK_AGAIN_MS 2

static const volatile uint64_t *now_ms;

static void __attribute__((constructor)) map_clock(void)
{
	int fd = open(getenv("SIMULATED_CLOCK") ?: "", O_RDONLY);

	now_ms = mmap(NULL, sizeof(*now_ms), PROT_READ, MAP_SHARED, fd, 0);
	if (now_ms == MAP_FAILED)
		abort();
	close(fd);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	uint64_t ms;

	if (!now_ms || (clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME))
		return syscall(SYS_clock_gettime, clock, time);
	ms = *now_ms;
	*time = (struct timespec){ ms / 1000, ms % 1000 * 1000000 };
	return 0;
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	if (count == SAMPLING_FDS && timeout_ms > LOOK_AGAIN_MS)
		timeout_ms = LOOK_AGAIN_MS;
	return ppoll(fds, count,
		     timeout_ms < 0 ?
			     NULL :
			     &(struct timespec){ timeout_ms / 1000,
						 timeout_ms % 1000 * 1000000L },
		     NULL);
}
