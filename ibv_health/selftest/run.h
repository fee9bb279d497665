/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Runs a traffic test step by step. Any verb may block: run it in a child. */
#ifndef IBV_HEALTH_SELFTEST_RUN_H
#define IBV_HEALTH_SELFTEST_RUN_H

#include "selftest/channel.h"

/*
 * The channel's test names its two ports, and gets everything else. Each
 * measurement takes duration_ms, if time allows.
 */
void selftest_run(const struct channel *channel, uint64_t duration_ms);

#endif
