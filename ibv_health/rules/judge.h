/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges a host against a policy. Pure: the time comes with the sample. */
#ifndef IBV_HEALTH_RULES_JUDGE_H
#define IBV_HEALTH_RULES_JUDGE_H

#include "model/host.h"
#include "model/policy.h"
#include "model/sample.h"
#include "model/selection.h"

struct exam {
	const struct host
		*host; /* read with USE_CHECK's sources and the selection */
	const struct policy *policy;
	const struct selection *selection;
	struct report *report;
	/* From the host's tracker and judge_rises(); NULL for a single reading. */
	const struct sample *sample;
	const struct report *rises;
};

/* Adds to the report, and finishes it. */
void judge_host(const struct exam *exam);

/*
 * Fills in the count and rate for policy->gpu where the policy has none; "auto"
 * goes by host->gpu_model. Returns NULL, or an error for the caller to free.
 */
char *judge_apply_gpu(struct policy *policy, const struct host *host);

#endif
