/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Reads the examined host, round after round. All sources are read on threads of
 * one child process, and one deadline holds for them all.
 */
#ifndef IBV_HEALTH_READER_READER_H
#define IBV_HEALTH_READER_READER_H

#include <sys/types.h>

#include "reader/job.h"

/* Set the first three members, and zero the rest. */
struct reader {
	struct reader_options options;
	/*
	 * With an interval, sources are read by their periods, and a round does
	 * not wait long for a slow one. With none, each round reads them all.
	 */
	uint64_t interval_ms;
	int cancel_fd; /* a round is given up once this can be read; or -1 */

	bool is_last; /* the next round is */

	struct host host;
	pid_t child;
	int fd;
	struct wire reply;
};

/*
 * Updates reader->host, which also tells what went wrong. Devices' names and node
 * types are always read. Returns false if the round was cancelled.
 */
bool reader_read(struct reader *reader, source_set wanted);
/* Ends the child, so that the next round's has the options as they are by then. */
void reader_restart(struct reader *reader);
/* Ends the child, and hands the host to the caller. */
void reader_finish(struct reader *reader, struct host *host);

/* A reader's whole life, for one round. */
void reader_once(const struct reader_options *options, source_set wanted,
		 struct host *host);

#endif
