/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Keeps watch's screen up to date, and answers its keys. */
#ifndef IBV_HEALTH_SCREEN_SCREEN_H
#define IBV_HEALTH_SCREEN_SCREEN_H

#include "config/run_config.h"
#include "reader/sampling.h"
#include "screen/live.h"

/* Before the first reading: asks for what a verdict needs. */
void screen_prepare(struct sampling *sampling, const struct run_config *config);
/* After the first reading, until the sampling ends or the user quits. */
void screen_run(struct sampling *sampling, const struct run_config *config,
		struct live *live);

#endif
