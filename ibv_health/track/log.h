/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Remembers the lines of the kernel's log that still matter. */
#ifndef IBV_HEALTH_TRACK_LOG_H
#define IBV_HEALTH_TRACK_LOG_H

#include "model/host.h"
#include "model/sample.h"

/*
 * Brings sample->log up to date, and adds an event for each new line. *merged is
 * the last record that an earlier call has had. Events count for keep_ms.
 */
void track_log(struct sample *sample, const struct host *host,
	       struct number *merged, uint64_t keep_ms);

#endif
