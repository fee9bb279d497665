/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps watch's screen up to date, and answers its keys. */
#ifndef IBV_HEALTH_SCREEN_SCREEN_H
#define IBV_HEALTH_SCREEN_SCREEN_H

#include "reader/sampling.h"
#include "screen/live.h"

/* After the first reading, until the sampling ends or the user quits. */
void screen_run(struct sampling *sampling, struct live *live);

#endif
