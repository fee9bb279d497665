/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps the testing process, and so its memory, near an adapter. */
#ifndef IBV_HEALTH_SELFTEST_NUMA_H
#define IBV_HEALTH_SELFTEST_NUMA_H

#include <sched.h>

/* Moves it to those of the allowed CPUs that are local to the device. With none, it stays. */
void numa_move_near(const char *device, const cpu_set_t *allowed);

#endif
