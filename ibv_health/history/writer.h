/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Appends samples to a history directory, and keeps each of its parts within its size. */
#ifndef IBV_HEALTH_HISTORY_WRITER_H
#define IBV_HEALTH_HISTORY_WRITER_H

#include "history/chores.h"
#include "history/holder_file.h"
#include "history/reserve.h"

/* Set the first four members, and zero the rest. */
struct writer {
	const char *path;
	uint64_t max_size;
	uint64_t max_holders_size; /* 0 for the default */
	struct segment_header header;

	int lock;
	struct appender ports;
	struct holder_file holders;
	struct reserve reserve;
	struct backlog backlog;
	uint64_t number,
		last_ms; /* of the last segment and sample that were written */
	bool continuous; /* the previous sample is on record */
	int error; /* why samples are lost, or 0 */
	int holders_error; /* that was last told of */
	uint64_t lost;

	struct chores chores;
	bool must_restrict, must_seal;
	struct link_days days; /* since they were last saved */
	uint64_t unsaved_ms;
	bool days_are_urgent;
};

/* Makes the directory and locks it. False after a message. */
bool writer_open(struct writer *writer);
/*
 * Starts the work that need not wait for a sample, on a thread. A child that is forked
 * just then could inherit a lock that the thread holds, so start the reader first.
 */
void writer_begin(struct writer *writer);
/* Says once that it fails, as on a full disk, and once that it works again. */
void writer_add(struct writer *writer, const struct sample *sample);
/* Seals the open segment. False if the last sample was lost. */
bool writer_close(struct writer *writer);

#endif
