/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Notes what hostfs reads, in memory that the reading processes share with
 * their parent. A snapshot is made from it, so it holds whatever the collectors
 * read, and no list of files has to follow them.
 */
#ifndef IBV_HEALTH_HOSTIO_JOURNAL_H
#define IBV_HEALTH_HOSTIO_JOURNAL_H

#include <stdbool.h>
#include <stddef.h>

#define JOURNAL_MAX_MIB 512

enum journal_kind {
	JOURNAL_LINK, /* data is its target */
	JOURNAL_NAME, /* the name exists, and no more is known */
	JOURNAL_DIR, /* data is its placeholder, or empty */
	JOURNAL_NODE, /* data is its placeholder */
	JOURNAL_FILE, /* data is its content or placeholder */
};

struct journal_entry {
	enum journal_kind kind;
	const char *path; /* as it was asked for, links and all */
	const char *data; /* followed by a NUL */
	size_t len;
};

struct journal_record;

/* Returns 0 or a positive errno. */
int journal_start(void);
bool journal_is_on(void);
/* Returns false if entries were lost for want of room. */
bool journal_stop(void);
void journal_free(void);

/* Safe in any thread and process, even one that is killed midway. */
struct journal_record *journal_add(const struct journal_entry *entry);
/* Takes back what was added in case a call would not return. NULL is fine. */
void journal_cancel(struct journal_record *record);

/* Gives the entries in order, starting from a *pos of 0. */
bool journal_next(size_t *pos, struct journal_entry *entry);

#endif
