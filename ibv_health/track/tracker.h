/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Turns successive readings of a host into samples: deltas, totals, events. */
#ifndef IBV_HEALTH_TRACK_TRACKER_H
#define IBV_HEALTH_TRACK_TRACKER_H

#include <sys/param.h>

#include "model/host.h"
#include "model/policy.h"
#include "model/sample.h"
#include "model/selection.h"

struct tracked_device {
	uint64_t id;
	char *name;
	char *key; /* of its port samples; NULL until it has answered */
	bool stuck;
};

/* Set the first three members as they apply, and zero the rest. */
struct tracker {
	uint64_t interval_ms;
	struct selection
		selection; /* the one that the host is read with; borrowed */
	struct lifetimes lifetimes;

	struct sample sample;
	char *boot_id;
	uint64_t readings, serials;
	struct number
		log_merged; /* the last record of the host's log in sample.log */
	bool faults_changed; /* one has begun or ended; for the caller to reset */
	VEC(struct tracked_device) devices;
};

/* How long a drop can matter. */
static inline uint64_t tracker_keeps_ms(const struct tracker *tracker)
{
	return MAX(tracker->lifetimes.flaps_ms,
		   lifetime_of_drop(&tracker->lifetimes));
}

/* Forgets all that is of another boot than the host's. */
void tracker_note_boot(struct tracker *tracker, const struct host *host);
void tracker_forget_boot(struct tracker *tracker);
/*
 * Updates tracker->sample. The first reading ends no interval: it gives false,
 * and its events go into the next sample.
 */
bool tracker_update(struct tracker *tracker, const struct host *host);
void tracker_free(struct tracker *tracker);

#endif
