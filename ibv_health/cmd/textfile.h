/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The recorder's verdict and totals, as a file for node_exporter. */
#ifndef IBV_HEALTH_CMD_TEXTFILE_H
#define IBV_HEALTH_CMD_TEXTFILE_H

#include "cmd/cli.h"
#include "track/tracker.h"

/* Set the path, and zero the rest. */
struct textfile {
	char *path;

	char *rdma_core;
	/* A steady trickle of errors never reaches a limit in one interval. */
	struct tracker minutes;
	struct report rises;
	int error; /* of the last write */
};

/* Adapts cli->policy to what a recorder can see. Exits on a usage error. */
void textfile_start(struct textfile *textfile, struct cli *cli);
/* Says once that it fails, and once that it works again. */
void textfile_update(struct textfile *textfile, const struct cli *cli,
		     const struct host *host, const struct sample *sample);
void textfile_free(struct textfile *textfile);

#endif
