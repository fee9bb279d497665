/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps repeated runs from piling up readers behind one stuck device. */
#ifndef IBV_HEALTH_HOSTIO_STUCK_H
#define IBV_HEALTH_HOSTIO_STUCK_H

#include "hostio/hostfs.h"

/*
 * Returns false if a reader of an earlier run is still stuck in the device.
 * Otherwise marks the calling thread as its reader until the directory closes.
 * *marked starts as 0, and is the thread that was marked last.
 */
bool stuck_try_enter(const struct hostdir *device, pid_t *marked);

#endif
