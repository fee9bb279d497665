/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The recorder's verdict on each sample, which remembers recent rises. */
#ifndef IBV_HEALTH_CMD_VERDICT_H
#define IBV_HEALTH_CMD_VERDICT_H

#include "cmd/cli.h"
#include "track/tracker.h"

struct verdict {
	struct report report; /* on the last sample */

	/* A steady trickle of errors never reaches a limit in one interval. */
	struct tracker minutes;
	struct report rises;
};

/* Also adapts cli->policy to what a recorder can see. */
void verdict_start(struct verdict *verdict, struct cli *cli);
/* Replaces the report. The host is read with hosts_verdict_sources(). */
void verdict_update(struct verdict *verdict, const struct cli *cli,
		    const struct host *host, const struct sample *sample);
void verdict_free(struct verdict *verdict);

#endif
