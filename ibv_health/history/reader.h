/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads a history directory in the order of recording, even as it is written. */
#ifndef IBV_HEALTH_HISTORY_READER_H
#define IBV_HEALTH_HISTORY_READER_H

#include "history/companion.h"
#include "model/sample.h"

/* Both ends are inclusive. */
struct window {
	uint64_t since_ms, until_ms;
	/* Whether the user named them. If not, they are 0 and UINT64_MAX. */
	bool has_since, has_until;
	uint64_t now_ms;
};

/* Set the first four members, and zero the rest. */
struct history_reader {
	const char *path;
	struct window window;
	bool quiet; /* about damage */
	/* Where it can be, only who ran what is read: fewer samples, with no ports. */
	bool holders_only;

	size_t damaged; /* among the segments that were opened */
	size_t denied; /* those that are not for this user */
	/* Some samples that were given lack who ran what; and if that is not for this user. */
	bool lacks_holders, holders_denied;
	uint64_t samples; /* that were given */
	char *host; /* of the first segment that was opened, or NULL */
	/* How far the record reaches, up to the window's end; and its interval there. */
	uint64_t last_ms, interval_ms;
	struct segments segments; /* one form of each */

	int dir, holders_dir;
	int holders_err; /* of opening that */
	size_t next, opened; /* of the segments */
	uint64_t patient_until; /* then progress is shown; on CLOCK_MONOTONIC */
	struct stream *stream;
	bool is_holders; /* that stream is such a file */
	struct companion companion;
	char *boot_id; /* of the last sample, or NULL */
	uint64_t samples_before; /* that stream */
	struct port_samples last_ports; /* of the stream before it */
	bool has_last;
};

/* Returns 0 or a positive errno. It is to be closed either way. */
int history_open(struct history_reader *reader);
/*
 * The next sample, which lasts until the next call, or NULL. A gap before it is
 * its first event. Names each damaged segment, and goes on.
 */
struct sample *history_next(struct history_reader *reader);
/* Those in the window that are not yet opened. Each has an hour at most. */
size_t history_segments_left(const struct history_reader *reader);
/* After the last sample: adds the gap from there to the window's end, if any. */
void history_add_last_gap(const struct history_reader *reader,
			  struct events *events);
/* After the last sample: makes a line that says what this user may not read, or NULL. */
char *history_what_is_denied(const struct history_reader *reader);
/* The same: adds that line, and one for each other thing that the samples lacked. */
void history_add_limits(const struct history_reader *reader,
			struct strings *limits);
/* The name that the segments give their host, as a copy; or NULL. */
char *history_host(const struct history_reader *reader);
/*
 * After the last sample, with the result of history_open(): makes a line that says
 * why there was none, or NULL. Sets whether that is a failure.
 */
char *history_why_empty(const struct history_reader *reader, int err,
			bool *failed);
/* The name of the host that was recorded, or else the best guess; a copy. */
char *history_host_label(const struct history_reader *reader);
void history_close(struct history_reader *reader);

#endif
