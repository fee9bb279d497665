/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Saves a tracker between runs. */
#ifndef IBV_HEALTH_TRACK_STATE_FILE_H
#define IBV_HEALTH_TRACK_STATE_FILE_H

#include "track/state_json.h"

/*
 * The node's own judges keep their files under this name, or in a directory of
 * that name. Each has a copy beside it that every user may read.
 */
#define NODE_STATE_DIR "/run"
#define NODE_STATE_NAME "ibv_health*"
#define STATE_SUFFIX ".state"
#define PUBLIC_SUFFIX ".public"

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
/* The same without keeping the lock, for a file that has one writer. */
char *state_file_load(const char *path, uint64_t timeout_ms,
		      struct tracker *tracker);
char *state_file_save(const char *path, const struct tracker *tracker);

#endif
