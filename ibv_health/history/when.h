/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Points in time as people type them. */
#ifndef IBV_HEALTH_HISTORY_WHEN_H
#define IBV_HEALTH_HISTORY_WHEN_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Takes "now", "-10m", "10m ago", "today", "yesterday", "@SECONDS", a time of
 * today, or a date with an optional time and zone; without a zone it is local.
 * Gives milliseconds since the epoch, and 0 for anything earlier.
 */
bool when_parse(const char *text, uint64_t now_ms, uint64_t *ms);

#endif
