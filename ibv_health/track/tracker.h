/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Turns successive readings of a host into samples: deltas, totals, events. */
#ifndef IBV_HEALTH_TRACK_TRACKER_H
#define IBV_HEALTH_TRACK_TRACKER_H

#include "model/host.h"
#include "model/sample.h"

struct tracked_device {
	uint64_t id;
	char *name;
	bool stuck;
};

/* A zeroed one is ready, once it has the interval. */
struct tracker {
	uint64_t interval_ms;
	struct sample sample;

	uint64_t readings, boot_ms, serials;
	VEC(struct tracked_device) devices;
	struct rows retired; /* oldest first, for their totals */
};

/*
 * Updates tracker->sample. The first reading ends no interval: it gives false,
 * and its events go into the next sample.
 */
bool tracker_update(struct tracker *tracker, const struct host *host);
void tracker_free(struct tracker *tracker);

#endif
