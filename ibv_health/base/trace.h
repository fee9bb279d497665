/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * With IBV_HEALTH_DEBUG=1, a line on standard error for each read of the host.
 * Without it each of these does nothing.
 */
#ifndef IBV_HEALTH_BASE_TRACE_H
#define IBV_HEALTH_BASE_TRACE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/alloc.h"

/* A read in progress. Its strings are borrowed until trace_end(). */
struct trace_entry {
	const char *verb, *dir, *name; /* dir may be NULL */
	uint64_t start_ns;
	bool is_reported; /* as having no answer */
	struct trace_entry *next;
};

/* Looks at the environment. Call it once, before any thread or child. */
void trace_init(void);
bool trace_is_on(void);

/* Any thread may call these two. The result is printed if err, which is returned, is 0. */
void trace_begin(struct trace_entry *entry, const char *verb, const char *dir,
		 const char *name);
int trace_end(struct trace_entry *entry, int err, const char *fmt, ...)
	PRINTF(3, 4);
/* Prints each read that has still not returned, once. */
void trace_unanswered(void);

/*
 * A child must not hold our standard error, since it may get stuck for ever. So
 * its lines go into a pipe, which the parent copies whenever it can be read.
 */
int trace_pipe_fd(void); /* the parent's end, or -1 */
void trace_relay(void);
/* In a new child: gives the pipe as standard error, in place of the parent's. */
void trace_enter_child(void);

#endif
