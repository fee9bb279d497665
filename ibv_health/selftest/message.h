/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What two hosts say to each other, and its form on the wire. Pure.
 *
 * Each begins with a greeting, whose form never changes, so that any two
 * releases can tell each other their versions. Frames follow: a magic number, a
 * type, a length and the fields, all big-endian. Both hosts send these, in this
 * order:
 *
 *   TERMS, then for each rail: OFFER, QUEUE, SYNC..., RESULT, ERRORS
 *
 * and then for each search for a crossed cable: SYNC, OFFER, QUEUE, SYNC..., RESULT
 *
 * An end whose test stops goes straight on to its RESULT.
 */
#ifndef IBV_HEALTH_SELFTEST_MESSAGE_H
#define IBV_HEALTH_SELFTEST_MESSAGE_H

#include "reader/transfer.h"
#include "selftest/path.h"
#include "selftest/rails.h"

/* Any change to the frames, the steps or the test data needs a new one. */
#define PROTOCOL_VERSION 2

#define TOKEN_MAX 128
#define GREETING_SIZE (8 + 4 + (SELFTEST_NAME_SIZE - 1) + TOKEN_MAX)
#define FRAME_MAX 16384

struct greeting {
	unsigned int version;
	/* Both are filled up with NULs. */
	char release[SELFTEST_NAME_SIZE];
	char token[TOKEN_MAX + 1];
};

enum message_type {
	MESSAGE_TERMS,
	MESSAGE_OFFER,
	MESSAGE_QUEUE,
	MESSAGE_SYNC,
	MESSAGE_RESULT,
	MESSAGE_ERRORS,
	MESSAGE_TYPES
};

/* How to reach an end's queue pair and its buffer. */
struct queue {
	unsigned int qp_num, rkey;
	uint64_t address;
};

/* It holds no pointer. */
struct message {
	enum message_type type;
	union {
		struct rails_terms terms;
		struct offer offer;
		struct queue queue;
		unsigned int count; /* of a SYNC */
		struct selftest result;
		struct rail_errors errors;
	};
};

enum decoded {
	DECODED_PART, /* good so far */
	DECODED_WHOLE,
	DECODED_RUBBISH,
};

/* Each appends to a wire that is not reading. */
void greeting_encode(const struct greeting *greeting, struct wire *wire);
void message_encode(const struct message *message, struct wire *wire);

enum decoded greeting_decode(const char *bytes, size_t len,
			     struct greeting *greeting);
/*
 * Takes the first frame, and gives its size as far as that is known yet. In a
 * whole one each string has its NUL, and each count and enum is within limits.
 */
enum decoded message_decode(const char *bytes, size_t len,
			    struct message *message, size_t *size);

#endif
