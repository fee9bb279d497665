/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which software drove the devices in some past time, as a history tells. */
#ifndef IBV_HEALTH_VERSIONS_PAST_H
#define IBV_HEALTH_VERSIONS_PAST_H

#include "history/reader.h"
#include "model/device_user.h"
#include "model/efa.h"
#include "model/selection.h"

/* A fact of the host or of a device, as it was for some of that time. */
struct past_fact {
	struct lasting_fact fact;
	uint64_t from_ms; /* 0 if it held as the time began */
};

struct past_efa {
	char *device;
	bool has_sent; /* hostinfo.2 did not record it */
	char *missing_step; /* at the end; or NULL */
	VEC(struct past_send {
		char *version;
		uint64_t time_ms; /* 0 if it was before that time */
	})
	sent; /* in that order */
	struct strings reported; /* rows that were new in the driver's table */
	bool has_opens;
	struct efa_opens opens,
		last; /* in that time; and the driver's last counts */
	struct strings reasons; /* for those that were not reported */
};

/* Set the first four members, and zero the rest. */
struct past {
	const char *path;
	const struct selection *selection;
	struct window window;
	const char *job; /* or NULL */

	char *host;
	uint64_t first_ms, last_ms; /* how far the answer reaches */
	struct strings devices; /* those of the selection that are on record */
	struct device_users users;
	VEC(struct past_fact)
	facts; /* of FACT_BOOT, FACT_RDMA_CORE and FACT_DRIVER */
	VEC(struct past_efa) efa;
	struct strings limits;
};

/* False, after a message, if there is no answer. It is to be freed either way. */
bool past_read(struct past *past);
bool past_has_device(const struct past *past, const struct selector *selector);
void past_free(struct past *past);

#endif
