/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What passes between the reading process and its parent. For each request the
 * child sends a length, the errno of listing the devices, and an answer for each
 * job. An answer is followed by the device's name and by parts: what one source
 * read from one host, device, port or process.
 */
#ifndef IBV_HEALTH_READER_TRANSFER_H
#define IBV_HEALTH_READER_TRANSFER_H

#include "source/read_context.h"

/* One function serves both ends: it writes a value, or fills it in. */
struct wire {
	bool reading;
	char *data;
	size_t len; /* written, or there to read */
	size_t cap;
	size_t pos;
};

/* Makes room for so many bytes behind those that it has. */
void wire_grow(struct wire *wire, size_t len);

/* Inline, since most values have a small and constant size. */
static inline void wire_bytes(struct wire *wire, void *bytes, size_t len)
{
	if (!len)
		return;
	if (wire->reading) {
		if (len > wire->len - wire->pos)
			die("the reading process sent a short message");
		memcpy(bytes, wire->data + wire->pos, len);
		wire->pos += len;
		return;
	}
	if (len > wire->cap - wire->len)
		wire_grow(wire, len);
	memcpy(wire->data + wire->len, bytes, len);
	wire->len += len;
}

/* Any value that holds no pointer. */
#define wire_value(wire, value) wire_bytes(wire, value, sizeof(*(value)))
void wire_string(struct wire *wire, char **text);
/* Appends what from has, and leaves that empty. */
void wire_move(struct wire *to, struct wire *from);
void wire_free(struct wire *wire);

struct request {
	source_set wanted;
	bool anew; /* every source is read, whatever its period */
	bool is_last; /* no counter is passed over */
	uint64_t deadline; /* on CLOCK_MONOTONIC */
	/* The round also ends when no job has ended for this long. */
	uint64_t patience_ms;
};

enum answer_kind {
	ANSWER_FRESH,
	ANSWER_PENDING, /* it has no parts, and time is left */
	ANSWER_TIMED_OUT, /* it has the parts that came before the stuck one */
	ANSWER_STILL_OUT, /* the same parts again, in a later round */
};

/* The answers for a device's setup follow the device's own. */
struct answer {
	enum source_id source; /* SOURCE_NODE_TYPE for a device and its ports */
	enum answer_kind kind;
	enum device_read read; /* of a fresh device */
	uint64_t id; /* of a device; or a pid */
	size_t len; /* of the parts */
};

/* Tells the parent to forget what the device said before. */
void transfer_forget(struct wire *wire);
/* Takes over ctx->problems. The parent has the first so many counters. */
void transfer_send(struct wire *wire, struct read_context *ctx,
		   size_t counters);
/* Applies all parts to the context's host, device or process. */
void transfer_receive(struct wire *wire, struct read_context *ctx);

#endif
