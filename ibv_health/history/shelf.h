/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A directory of segments' files that stays within a size. */
#ifndef IBV_HEALTH_HISTORY_SHELF_H
#define IBV_HEALTH_HISTORY_SHELF_H

#include <sys/types.h>

#include "history/segment.h"

struct shelf {
	int dir;
	const char *path; /* for messages */
	mode_t file_mode;
	uint64_t max_size;
	uint64_t least_size; /* a smaller file counts as this */
	uint64_t others_size; /* of all but the newest, when room was last made */
};

/* The highest number of a segment in it, or 0. */
uint64_t shelf_last_number(const struct shelf *shelf);
/* Seals those before that number which a segment's end, a kill or a full disk has left plain. */
void shelf_seal(const struct shelf *shelf, uint64_t before, bool quiet);
/* Whether the newest can no longer grow to that size. */
bool shelf_is_over(const struct shelf *shelf, uint64_t open_size);
/* Removes the oldest until it can, but never the newest. Nothing may be sealing. */
void shelf_make_room(struct shelf *shelf, uint64_t open_size);
/* Takes those of older releases that name users away from other users. */
void shelf_restrict_old(const struct shelf *shelf);

#endif
