/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* check's memory between runs; ibv_health-check(8) describes the format. */
#ifndef IBV_HEALTH_TRACK_STATE_FILE_H
#define IBV_HEALTH_TRACK_STATE_FILE_H

#include "model/memory.h"

#define STATE_FORMAT 1
#define STATE_MAX_SIZE (64 << 20)

enum state_content {
	STATE_GOOD,
	STATE_DAMAGED,
	STATE_NEWER
};

/* data ends in a NUL. Unless it is good, memory is left empty. */
enum state_content state_parse(const char *data, size_t len,
			       struct memory *memory);
char *state_format(const struct memory *memory);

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
		       uint64_t timeout_ms, struct memory *memory);
char *state_file_commit(struct state_file *file, const struct memory *memory);

#endif
