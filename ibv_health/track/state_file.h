/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Saves a tracker between runs of check; ibv_health-check(8) has the format. */
#ifndef IBV_HEALTH_TRACK_STATE_FILE_H
#define IBV_HEALTH_TRACK_STATE_FILE_H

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

struct state_file {
	const char *path;
	int fd; /* holds the lock */
};

/*
 * Locks the file, creating it if need be, and loads it; a damaged one is set
 * aside. Then state_file_commit() replaces and unlocks it. Both return NULL, or
 * an error for the caller to free.
 */
char *state_file_begin(struct state_file *file, const char *path,
		       uint64_t timeout_ms, struct tracker *tracker);
char *state_file_commit(struct state_file *file, const struct tracker *tracker);

#endif
