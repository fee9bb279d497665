/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The lines that libraries and launchers print when a job fails. */
#ifndef IBV_HEALTH_EXPLAIN_LOG_WORDINGS_H
#define IBV_HEALTH_EXPLAIN_LOG_WORDINGS_H

#include "explain/job_log.h"

/* The search for keys relies on both. */
#define LEAST_KEY 8
#define MAX_WORDINGS 64

/* A status, by its number or by words in any letter case. A table ends with an empty one. */
struct status {
	unsigned long number; /* or 0 */
	const char *words; /* or NULL */
	enum log_meaning meaning;
};

enum wording_part {
	PART_WHOLE,
	PART_FIRST, /* the same process may name the peer in a later line */
	PART_SECOND,
};

struct wording {
	const char *key; /* that every such line has */
	const struct status *statuses;
	const char *number_after[4];
	enum log_meaning otherwise;
	enum wording_part part;
	const char *
		numbers_need; /* without this in the line, they are of another table */
	/* Where the line names hosts in a way of its own. */
	const char *local_after, *remote_after;
};

extern const struct wording wordings[];
extern const size_t wording_count;

enum log_meaning wording_meaning(const struct wording *wording,
				 const char *message);

#endif
