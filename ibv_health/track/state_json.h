/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A tracker as JSON; ibv_health-check(8) has the format. */
#ifndef IBV_HEALTH_TRACK_STATE_JSON_H
#define IBV_HEALTH_TRACK_STATE_JSON_H

#include "track/tracker.h"

#define STATE_FORMAT 1
#define STATE_MAX_SIZE (64 << 20)

enum state_content {
	STATE_GOOD,
	STATE_DAMAGED,
	STATE_NEWER
};

/* data ends in a NUL. The tracker is new, and stays so unless data is good. */
enum state_content state_parse(const char *data, size_t len,
			       struct tracker *tracker);
char *state_format(const struct tracker *tracker);

#endif
