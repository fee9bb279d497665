/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The recorder's verdict and totals, as a file for node_exporter. */
#ifndef IBV_HEALTH_CMD_TEXTFILE_H
#define IBV_HEALTH_CMD_TEXTFILE_H

#include "cmd/cli.h"
#include "model/memory.h"
#include "track/tracker.h"

struct held_finding;

/* Set the path, and zero the rest. */
struct textfile {
	char *path;

	char *rdma_core;
	/* Counters are judged over each interval and over each minute. */
	struct memory interval, minute;
	uint64_t minute_ms;
	VEC(struct held_finding) held;
	int error; /* of the last write */
};

/* Adapts cli->policy to what a recorder can see. Exits on a usage error. */
void textfile_start(struct textfile *textfile, struct cli *cli,
		    const struct host *host);
/* Says once that it fails, and once that it works again. */
void textfile_update(struct textfile *textfile, const struct cli *cli,
		     const struct host *host, const struct sample *sample);
void textfile_free(struct textfile *textfile);

#endif
