/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the host round after round, through a process that may get stuck. */
#ifndef IBV_HEALTH_COLLECT_SAMPLER_H
#define IBV_HEALTH_COLLECT_SAMPLER_H

#include <sys/types.h>

#include "collect/wire.h"
#include "model/selection.h"
#include "track/tracker.h"

/* Set the first four members, and zero the rest. */
struct sampler {
	const struct selection *selection;
	uint64_t interval_ms, timeout_ms;
	int cancel_fd; /* a round is given up once this can be read */

	struct reading reading;

	pid_t child;
	int fd;
	struct wire reply;
};

/* Updates sampler->reading. False if the round was cancelled. */
bool sampler_read(struct sampler *sampler);
void sampler_free(struct sampler *sampler);

#endif
