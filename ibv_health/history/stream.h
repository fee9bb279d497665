/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The samples of one segment's file, plain or sealed, one after another. */
#ifndef IBV_HEALTH_HISTORY_STREAM_H
#define IBV_HEALTH_HISTORY_STREAM_H

#include <zstd.h>

#include "history/format.h"
#include "history/segment.h"

#define STREAM_CHUNK 32768

struct stream {
	struct segment segment; /* in the form that was opened */
	struct decoder decoder;
	int err; /* of opening it */
	const char *fault; /* what is wrong with the file, or NULL */

	int fd;
	off_t offset;
	ZSTD_DCtx *zstd; /* NULL for a plain file */
	ZSTD_inBuffer in;
	bool drained, in_frame;
	size_t pos, len; /* in plain */
	char packed[STREAM_CHUNK], plain[STREAM_CHUNK];
};

/* One that has been removed since it was listed has no samples and no fault. */
struct stream *stream_open(int dir, const struct segment *segment);
/* Whether its holders are in another file. It reads little. */
bool stream_is_apart(int dir, const struct segment *segment);
/* Whether stream->decoder has another sample. */
bool stream_next(struct stream *stream);
void stream_close(struct stream *stream);

#endif
