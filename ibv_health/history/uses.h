/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Follows the holders through a history, and lists each use of a device. */
#ifndef IBV_HEALTH_HISTORY_USES_H
#define IBV_HEALTH_HISTORY_USES_H

#include "model/device_user.h"
#include "model/sample.h"

/* Set the first three members as they apply, and zero the rest. */
struct uses {
	size_t most; /* the last so many are kept */
	uint64_t since_ms; /* those that ended before are not */
	const char *job; /* or NULL for all */

	struct device_users found;
	struct strings limits; /* what the record does not show of them */
	struct lasting_facts holders; /* of the last sample */
	uint64_t last_ms;
};

/* Whether the caller wants a holder of that device. */
typedef bool uses_filter_fn(const void *context, const char *device);

void uses_add(struct uses *uses, const struct sample *sample,
	      uses_filter_fn *wants, const void *context);
/* Adds those that are still open. found and limits are then the caller's to free. */
void uses_finish(struct uses *uses);

#endif
