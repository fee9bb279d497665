/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The open file of a segment. Calls return 0 or a positive errno. */
#ifndef IBV_HEALTH_HISTORY_APPENDER_H
#define IBV_HEALTH_HISTORY_APPENDER_H

#include <aio.h>

#include "history/format.h"
#include "history/shelf.h"

/* Set the shelf's directory and fd to -1, and zero the rest. */
struct appender {
	struct shelf shelf;
	int fd;
	struct segment segment;
	struct encoder encoder;
	uint64_t size;
	struct aiocb sync; /* the last that was begun, if syncing */
	bool syncing, sync_is_urgent;
	int sync_error;
	uint64_t sync_by; /* a deadline; 0 if nothing waits */
};

int appender_begin(struct appender *appender, const struct segment *segment);
/* Whether it is open, and as we left it: the text builds on what came before. */
bool appender_is_whole(const struct appender *appender);
/* Appends all of the encoder's text or none. After a failure, retry or end it. */
int appender_write(struct appender *appender);
/* Begins a sync of what was written, if that cannot wait for another interval. */
void appender_sync(struct appender *appender, uint64_t interval_ms);
/* Removes a file that is empty. */
void appender_end(struct appender *appender);
void appender_await_sync(struct appender *appender);

#endif
