/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Faults, which are findings that a tracker remembers, and the repairs that end them. */
#ifndef IBV_HEALTH_MODEL_FAULT_H
#define IBV_HEALTH_MODEL_FAULT_H

#include "model/finding.h"

/* Its own times are on CLOCK_BOOTTIME. */
struct fault {
	struct finding finding;
	char *key; /* of its device's port samples, which outlasts a rename; or NULL */
	uint64_t begun_ms; /* the end of the round that first found it */
	uint64_t seen_ms; /* the start of the last that did */
};

struct faults {
	struct fault *at;
	size_t len, cap;
};

#define EVERY_DEVICE "*"

/* Someone has said that a port is mended, so what came before counts no more. */
struct repair {
	char *device; /* a name or a glob */
	struct number port; /* unknown: all of the device's */
	uint64_t time_ms; /* on CLOCK_BOOTTIME */
	struct number log_last; /* the kernel's last record at that time */
};

struct repairs {
	struct repair *at;
	size_t len, cap;
};

/*
 * A counter's rise is found in one round only, so the memory of it is the fault.
 * Every other finding is found again for as long as it holds.
 */
static inline bool finding_is_rise(const struct finding *finding)
{
	return finding->lifetime == LIFETIME_EVENT && !finding->rests_on;
}

struct fault *faults_find(const struct faults *faults,
			  const struct finding *key);
void fault_free(struct fault *fault);
void faults_free(struct faults *faults);

/* An unknown port stands for the device, and a NULL device for the host. */
bool repair_covers(const struct repair *repair, const char *device,
		   struct number port);
void repairs_free(struct repairs *repairs);

#endif
