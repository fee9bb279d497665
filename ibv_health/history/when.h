/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Points in time as people type them. */
#ifndef IBV_HEALTH_HISTORY_WHEN_H
#define IBV_HEALTH_HISTORY_WHEN_H

#include "model/number.h"

/*
 * Each takes "now", "-10m", "10m ago", "today", "yesterday", "@SECONDS", a time of
 * day, or a date with an optional time and zone; without a zone it is local.
 * Each gives milliseconds since the epoch, and 0 for anything earlier.
 *
 * A time of day is the last one that has passed; as an end, it may also be the
 * next after the start. Where the clock shows a time twice, the window is wide.
 */
bool when_parse_start(const char *text, uint64_t now_ms, uint64_t *ms);
bool when_parse_end(const char *text, uint64_t now_ms, struct number start_ms,
		    uint64_t *ms);

#endif
