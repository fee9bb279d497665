/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Messages on standard error. */
#ifndef IBV_HEALTH_BASE_DIAG_H
#define IBV_HEALTH_BASE_DIAG_H

#include <stdbool.h>

#include "base/alloc.h"

/* Prints "ibv_health: MESSAGE", with control characters escaped. */
void diag(const char *fmt, ...) PRINTF(1, 2);
/* Flushes standard output. If anything was lost, says so once and returns false. */
bool output_flush(void);

#endif
