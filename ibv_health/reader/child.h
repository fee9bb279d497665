/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * A child process for calls that may get stuck in a driver, where no signal
 * reaches them. It holds none of our descriptors, so we can leave it behind and
 * exit with our pipes shut.
 */
#ifndef IBV_HEALTH_READER_CHILD_H
#define IBV_HEALTH_READER_CHILD_H

#include <sys/types.h>

/*
 * Forks one that dies with the caller and keeps only child_fd, whose number may
 * change. Returns as fork() does.
 */
pid_t child_fork(int *child_fd);
/*
 * Kills it and closes fd, the caller's end of the channel. It waits a moment at
 * most: a child that is stuck is reaped by a later call, or by init.
 */
void child_end(pid_t child, int fd);

#endif
