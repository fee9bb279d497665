/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What the kernel answers over netlink or an ioctl, as named numbers. The
 * journal records a reply as it does a file, so a snapshot replays it.
 */
#ifndef IBV_HEALTH_HOSTIO_REPLY_H
#define IBV_HEALTH_HOSTIO_REPLY_H

#include "base/trace.h"
#include "base/vec.h"
#include "model/number.h"

struct reply_value {
	char *name;
	uint64_t value;
};

struct reply {
	struct reply_value *at;
	size_t len, cap;
};

/* Asks the running kernel. Returns 0 or a positive errno. */
typedef int reply_ask_fn(void *query, struct reply *reply);

/*
 * Fills in an empty reply: by asking on a live host, or from a snapshot, which
 * keeps it under the device's name and the topic. Otherwise gives ENOENT.
 */
int reply_get(const char *device, const char *topic, reply_ask_fn *ask,
	      void *query, struct reply *reply);

/* trace_end() for a reply. */
int reply_trace(struct trace_entry *trace, int err, const struct reply *reply);

void reply_add(struct reply *reply, uint64_t value, const char *fmt, ...)
	PRINTF(3, 4);
struct number reply_find(const struct reply *reply, const char *fmt, ...)
	PRINTF(2, 3);
void reply_free(struct reply *reply);

#endif
