/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Messages on standard error. */
#ifndef IBV_HEALTH_BASE_DIAG_H
#define IBV_HEALTH_BASE_DIAG_H

#include "base/alloc.h"

/* Prints "ibv_health: MESSAGE", with control characters escaped. */
void diag(const char *fmt, ...) PRINTF(1, 2);

#endif
