/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The text of a segment; Documentation/history-format.md describes it. */
#ifndef IBV_HEALTH_HISTORY_FORMAT_H
#define IBV_HEALTH_HISTORY_FORMAT_H

#include "model/sample.h"

#define HISTORY_MAGIC "ibv_health-history"
#define HISTORY_VERSION 1

/* What a reader accepts. */
#define HISTORY_MAX_LINE (1 << 20)
#define HISTORY_MAX_PORTS 65536
#define HISTORY_MAX_COUNTERS 4096 /* of a port */
#define HISTORY_MAX_EVENTS (1 << 20) /* in a sample */
#define HISTORY_MAX_FACTS 65536
#define HISTORY_MAX_TIME 253402300799999ULL /* the end of the year 9999 */

/* Which of a segment's two files has something. */
enum history_part {
	PART_PORTS, /* for everyone */
	PART_HOLDERS, /* who ran what, and all else that users can change at will */
};

bool part_has_fact(enum history_part part, const struct lasting_fact *one);
bool part_has_event(enum history_part part, const struct event *event);

struct encoded_port;

/* What the segment has been told so far. A zeroed one begins a segment. */
struct encoder {
	VEC(struct encoded_port) ports;
	struct lasting_facts facts;
	bool has_header;
	bool has_news; /* the text says more than that an interval has ended */
	size_t line_start; /* in the text */
	size_t left_out; /* of this sample, since a reader would refuse it */
	struct {
		char *data;
		size_t len, cap;
	} text;
};

struct segment_header {
	const char *host; /* or NULL */
	uint64_t interval_ms;
	enum history_part part;
};

/*
 * Leaves the lines of the header's part of a sample in encoder->text. after_gap says
 * that the interval before it is not on record.
 */
void encode_sample(struct encoder *encoder, const struct segment_header *header,
		   const struct sample *sample, bool after_gap);
/* Makes it a zeroed one again. */
void encoder_free(struct encoder *encoder);

struct port_columns;

/* A zeroed one begins a segment. */
struct decoder {
	struct sample sample;
	bool has_sample; /* it is whole */
	bool after_gap;
	/* The port samples as they stood when the record broke off; the caller's to free. */
	struct port_samples before_gap;
	char *host;
	uint64_t interval_ms; /* of the recorder; 0 if unknown */
	bool is_apart; /* its holders are in the other file, unlike in older segments */
	bool names_users; /* some line so far has */

	size_t lines;
	char *error; /* "line 7: ..."; nothing more is taken after one */
	VEC(struct port_columns) columns; /* one for each port sample */
	char *line;
	size_t line_len, line_cap;
};

/*
 * Takes the next bytes of a segment, cut anywhere, up to an error or the end of a
 * sample. Returns how many it took. The sample lasts until the next call.
 */
size_t decode_bytes(struct decoder *decoder, const char *bytes, size_t len);
void decoder_free(struct decoder *decoder);

#endif
