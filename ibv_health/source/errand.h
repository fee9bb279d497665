/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A read of what a user controls, on a thread that can be left behind. */
#ifndef IBV_HEALTH_SOURCE_ERRAND_H
#define IBV_HEALTH_SOURCE_ERRAND_H

#include <stdbool.h>

/*
 * Returns true once run(arg) has ended, and arg is then the caller's again. Returns
 * false if it makes no headway for a second, or if an earlier one with the same
 * owner is still stuck; arg then goes to release(), at once or when run() has ended.
 * One thread at a time may call this.
 */
bool errand_run(const char *owner, void (*run)(void *arg),
		void (*release)(void *arg), void *arg);

#endif
