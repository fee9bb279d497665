/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* One line on standard error that says what takes so long, if that is a terminal. */
#ifndef IBV_HEALTH_BASE_PROGRESS_H
#define IBV_HEALTH_BASE_PROGRESS_H

#include "base/alloc.h"

/* Replaces the line. */
void progress_show(const char *fmt, ...) PRINTF(1, 2);
/* Before other output, which may go to the same terminal. */
void progress_clear(void);

#endif
