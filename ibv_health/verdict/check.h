/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* check's rounds: one reading or two, held against what is remembered. */
#ifndef IBV_HEALTH_VERDICT_CHECK_H
#define IBV_HEALTH_VERDICT_CHECK_H

#include "config/run_config.h"

struct check {
	const struct run_config *config;
	uint64_t window_ms; /* between two readings; 0 for one */
	char *state_path; /* or NULL, to go on from the node's other judges */
	FILE *traffic; /* gets what each port carried and lost; or NULL */

	bool lacks_adapter; /* a result: the node has none, and never had */
};

/* Reads the host, and judges it. */
void check_host(struct check *check, source_set wanted, struct host *host,
		struct report *report);
/*
 * Judges a host that has been read, with every finding at its default severity.
 * held is as for memory_adopt().
 */
void check_for_doctor(const struct run_config *config, const struct host *host,
		      struct report *report, struct report *held);

#endif
