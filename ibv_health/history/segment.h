/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The files of a history directory. Calls return 0 or a positive errno. */
#ifndef IBV_HEALTH_HISTORY_SEGMENT_H
#define IBV_HEALTH_HISTORY_SEGMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/vec.h"

#define HISTORY_DIR "/var/lib/ibv_health"
/* In that: for each segment, a file of the same name with who ran what. */
#define HOLDERS_DIR "holders"
#define WHO_READS_HOLDERS "only root and the recorder's group"

enum segment_form {
	SEGMENT_SEALED,
	SEGMENT_PLAIN,
	SEGMENT_SEALING, /* a sealed one in the making */
};

/* Its samples end between start_ms and the end of that hour. */
struct segment {
	uint64_t number; /* the order of recording, whatever the clock did */
	uint64_t start_ms; /* whole seconds */
	enum segment_form form;
};

struct segments {
	struct segment *at;
	size_t len, cap;
};

/* The result lasts to the end of the block. */
#define SEGMENT_NAME_SIZE 80
#define segment_name(segment, form) \
	segment_name_into((char[SEGMENT_NAME_SIZE]){}, segment, form)
const char *segment_name_into(char *buf, const struct segment *segment,
			      enum segment_form form);

/* The regular files with exactly such names: oldest first, then by form. */
int segments_list(int dir, struct segments *segments);
/* Whether they are two forms of one segment. */
bool segment_same(const struct segment *a, const struct segment *b);

/* Replaces a plain segment by a sealed one of the same mode, or else leaves it. */
int segment_seal(int dir, const struct segment *segment);

#endif
