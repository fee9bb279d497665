/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The lines of the kernel's log that tell of trouble. */
#ifndef IBV_HEALTH_MODEL_KERNEL_LOG_H
#define IBV_HEALTH_MODEL_KERNEL_LOG_H

#include "model/finding.h"

/* The last line of one kind about one subject. */
struct log_line {
	uint64_t sequence, time_ms;
	unsigned int kind;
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
