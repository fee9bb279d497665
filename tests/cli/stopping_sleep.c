// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Stops the process in place of a sleep, so that a test can act between two readings. */
#include <signal.h>
#include <time.h>

int nanosleep(const struct timespec *wanted, struct timespec *left)
{
	return raise(SIGSTOP);
}
