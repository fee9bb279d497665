/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Folds the holders of the devices into few entries, and gives each owner a share. */
#ifndef IBV_HEALTH_SOURCE_FOLDING_H
#define IBV_HEALTH_SOURCE_FOLDING_H

#include "model/process.h"

/* How much one user or pod, or EFA's tables, may still add to the record. */
struct share {
	char *owner; /* "user alice" */
	uint64_t reading_ns; /* of CPU for its libraries, in this look */
	uint64_t paid_ms; /* when all that it has added is paid for */
	uint64_t left_out_ms; /* until then the record says that it wanted more */
};

struct shares {
	struct share *at;
	size_t len, cap;
};

/* That of whoever answers for the process. It lasts until the next call. */
struct share *share_of(struct shares *shares, const struct process *process);
/* Whether the share has room now. If so, it is charged for so many lines. */
bool share_take(struct share *share, size_t lines);
/* Brings the kinds and left_out of userspace up to date. */
void folding_update(struct shares *shares, const struct processes *openers,
		    struct userspace *userspace);

#endif
