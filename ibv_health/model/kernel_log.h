/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The lines of the kernel's log that tell of trouble. */
#ifndef IBV_HEALTH_MODEL_KERNEL_LOG_H
#define IBV_HEALTH_MODEL_KERNEL_LOG_H

#include "model/cause.h"
#include "model/finding.h"

struct log_kind {
	enum log_weight {
		LOG_WEIGHT_CRITICAL,
		LOG_WEIGHT_WARNING,
		LOG_WEIGHT_BY_LEVEL,
		LOG_WEIGHT_RECOVERY,
	} weight;
	enum cause cause; /* that it points at */
	enum log_subject {
		LOG_WRITER, /* the device that logged it */
		LOG_BRIDGE, /* that one, and all below it */
		LOG_NAMED, /* the word after the text */
	} subject;
	const char *text, *also;
};

/* NULL for a line that means no trouble. */
const struct log_kind *log_kind_of(const char *text);

/* The last line of one kind about one subject. */
struct log_line {
	uint64_t sequence, time_ms;
	const struct log_kind *kind;
	enum severity severity;
	bool from_above; /* a bridge may have logged it for what lies below */
	char *subject; /* a PCI address, perhaps without its domain; a device; or a netdev */
	char *text;
};

struct kernel_log {
	VEC(struct log_line) lines; /* oldest first */
	struct number last; /* the sequence number of the last record */
	struct number now_ms; /* on the log's clock */
};

#endif
