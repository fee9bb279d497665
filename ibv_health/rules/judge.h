/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges a host against a policy. Pure: the time is an argument. */
#ifndef IBV_HEALTH_RULES_JUDGE_H
#define IBV_HEALTH_RULES_JUDGE_H

#include "model/host.h"
#include "model/memory.h"
#include "model/policy.h"
#include "model/selection.h"

struct exam {
	const struct host *host;
	const struct policy *policy;
	const struct selection *selection;
	struct report *report;
};

/* When the host was read, on CLOCK_BOOTTIME. */
struct read_time {
	uint64_t start_ms, end_ms;
};

/*
 * Compares the counters with those in memory, adds what rose too much or was
 * reset to the report, notes link drops, and remembers the new readings. It may
 * be called for several readings before one judge_host().
 */
void judge_counters(const struct host *host, const struct policy *policy,
		    struct memory *memory, struct read_time time,
		    struct report *report);

/*
 * Adds everything else, and finishes the report. memory may be empty; the host
 * was read with FROM_LINKS and FROM_TOPOLOGY at least, and this selection.
 */
void judge_host(const struct host *host, const struct policy *policy,
		const struct selection *selection, const struct memory *memory,
		uint64_t now_ms, struct report *report);

/*
 * Fills in the count and rate for policy->gpu where the policy has none; "auto"
 * goes by host->gpu_model. Returns NULL, or an error for the caller to free.
 */
char *judge_apply_gpu(struct policy *policy, const struct host *host);

#endif
