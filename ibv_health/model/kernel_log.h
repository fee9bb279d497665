/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The lines of the kernel's log that tell of trouble. */
#ifndef IBV_HEALTH_MODEL_KERNEL_LOG_H
#define IBV_HEALTH_MODEL_KERNEL_LOG_H

#include "model/cause.h"
#include "model/finding.h"

struct log_kind {
	enum log_weight {
		LOG_WEIGHT_GIVEN_UP, /* critical until something ends it */
		LOG_WEIGHT_CRITICAL,
		LOG_WEIGHT_WARNING,
		LOG_WEIGHT_BY_LEVEL,
		/* These two say that the device works again. */
		LOG_WEIGHT_RECOVERY,
		LOG_WEIGHT_PROBE, /* which is no finding by itself */
	} weight;
	enum cause cause; /* that it points at */
	enum log_subject {
		LOG_WRITER, /* the device that logged it */
		LOG_BRIDGE, /* that one, and all below it */
		LOG_NAMED, /* the word after the text */
		LOG_BARE, /* the same, in a line that no device logged */
	} subject;
	const char *text;
	const char *shape; /* a regular expression that must match too, or NULL */
};

/* NULL for a line that says nothing of an adapter's health. */
const struct log_kind *log_kind_of(const char *text);

static inline bool log_kind_is_ending(const struct log_kind *kind)
{
	return kind->weight == LOG_WEIGHT_RECOVERY ||
	       kind->weight == LOG_WEIGHT_PROBE;
}

/* The last line of one kind about one subject. */
struct log_line {
	uint64_t sequence, time_ms;
	const struct log_kind *kind;
	enum severity severity; /* SEVERITY_OK for a probe */
	char *subject; /* a PCI address, perhaps without its domain; a device; or a netdev */
	char *text;
};

/* Whether a bridge may have logged it for what lies below. */
static inline bool log_line_is_from_above(const struct log_line *line)
{
	return line->kind->subject != LOG_WRITER;
}

struct kernel_log {
	VEC(struct log_line) lines; /* in no order */
	struct number last; /* the sequence number of the last record */
	struct number now_ms; /* on the log's clock */
};

/*
 * Adds a copy in place of an earlier line of that kind and subject. A log that
 * is full gives up the oldest of its mildest lines.
 */
void kernel_log_add(struct kernel_log *log, const struct log_line *line);
/* For how much longer an event that lasts so long counts; 0 if that is unknown. */
uint64_t log_line_left_ms(const struct kernel_log *log,
			  const struct log_line *line, uint64_t lasts_ms);
void log_line_free(struct log_line *line);
void kernel_log_free(struct kernel_log *log);

#endif
