/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The recorder's verdict and totals, as a file for node_exporter. */
#ifndef IBV_HEALTH_RECORDER_TEXTFILE_H
#define IBV_HEALTH_RECORDER_TEXTFILE_H

#include "model/finding.h"
#include "model/host.h"
#include "model/sample.h"

/* Set the path, and zero the rest. */
struct textfile {
	char *path;

	char *rdma_core; /* our own, for a sysroot that shows none */
	char *verdict; /* the metrics of the last report */
	uint64_t written_ms; /* on CLOCK_BOOTTIME */
	unsigned int unwritten; /* samples since then */
	int error; /* of the last write */
};

void textfile_start(struct textfile *textfile);
/*
 * Writes a changed verdict or a sample with an event at once, and others every
 * few seconds. Says once that it fails, and once that it works again.
 */
void textfile_update(struct textfile *textfile, const struct report *report,
		     const struct host *host, const struct sample *sample);
/* Writes the last sample, if it has had to wait. */
void textfile_flush(struct textfile *textfile, const struct host *host,
		    const struct sample *sample);
void textfile_free(struct textfile *textfile);

#endif
