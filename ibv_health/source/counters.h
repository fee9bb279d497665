/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Tells whether sysfs shows a device's counters in this network namespace. */
#ifndef IBV_HEALTH_SOURCE_COUNTERS_H
#define IBV_HEALTH_SOURCE_COUNTERS_H

#include "hostio/hostfs.h"

/* Any of the ports of the device in dir will do, selected or not. */
bool ports_show_counters(const struct hostdir *dir);

#endif
