/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The recorder's verdict and totals, as a file for node_exporter. */
#ifndef IBV_HEALTH_CMD_TEXTFILE_H
#define IBV_HEALTH_CMD_TEXTFILE_H

#include "model/finding.h"
#include "model/host.h"
#include "model/sample.h"

/* Set the path, and zero the rest. */
struct textfile {
	char *path;

	char *rdma_core;
	int error; /* of the last write */
};

void textfile_start(struct textfile *textfile);
/* Says once that it fails, and once that it works again. */
void textfile_update(struct textfile *textfile, const struct report *report,
		     const struct host *host, const struct sample *sample);
void textfile_free(struct textfile *textfile);

#endif
