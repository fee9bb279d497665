/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads how the examined host is set up, within a deadline. */
#ifndef IBV_HEALTH_COLLECT_SETUP_H
#define IBV_HEALTH_COLLECT_SETUP_H

#include "model/selection.h"
#include "model/setup.h"

/*
 * The host was read with this selection, COLLECT_LINK and COLLECT_TOPOLOGY. A
 * device that did not answer then is left alone. Never fails.
 */
void setup_collect(const struct host *host, const struct selection *selection,
		   uint64_t timeout_ms, struct setup *setup);

#endif
