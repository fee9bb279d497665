/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Appends samples to a history directory, and keeps that within its size. */
#ifndef IBV_HEALTH_HISTORY_WRITER_H
#define IBV_HEALTH_HISTORY_WRITER_H

#include <aio.h>

#include "history/format.h"
#include "history/segment.h"

/* Set the first three members, and zero the rest. */
struct writer {
	const char *path;
	uint64_t max_size;
	struct segment_header header;

	int dir, lock, fd;
	struct segment segment; /* the open one, if fd is */
	struct encoder encoder;
	uint64_t size, others_size, last_ms;
	bool continuous; /* the previous sample is on record */
	int error; /* of the last sample */
	uint64_t lost;
	struct events unwritten;
	struct aiocb sync; /* the last that was begun, if syncing */
	bool syncing, sync_is_urgent;
	int sync_error;
	uint64_t sync_by; /* a deadline; 0 if nothing waits */
};

/* Makes the directory and locks it. False after a message. */
bool writer_open(struct writer *writer);
/* Says once that it fails, as on a full disk, and once that it works again. */
void writer_add(struct writer *writer, const struct sample *sample);
/* Seals the open segment. False if the last sample was lost. */
bool writer_close(struct writer *writer);

#endif
