/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Writes who ran what, beside each segment and within a budget of its own. */
#ifndef IBV_HEALTH_HISTORY_HOLDER_FILE_H
#define IBV_HEALTH_HISTORY_HOLDER_FILE_H

#include "history/appender.h"
#include "history/backlog.h"

struct holder_file {
	struct appender appender;
	char *path;
	struct backlog backlog;
	uint64_t last_ms,
		unwritten_ms; /* the last sample's time; those since the last line */
	bool continuous, is_frozen;
	bool has_failed; /* in the midst of its segment, so another must begin */
	int error; /* of the last sample that was added */
};

void holder_file_init(struct holder_file *file, const char *history_path,
		      uint64_t max_size);
/* Opens its directory in the history's, and makes that if need be. */
int holder_file_attach(struct holder_file *file, int history_dir);
/* Adds a sample of that segment. */
void holder_file_add(struct holder_file *file, int history_dir,
		     const struct segment *segment, const char *host,
		     const struct sample *sample);
/* For a sample that is not to be written. */
void holder_file_skip(struct holder_file *file, const struct sample *sample);
/* At the segment's end. */
void holder_file_end(struct holder_file *file);
void holder_file_free(struct holder_file *file);

#endif
