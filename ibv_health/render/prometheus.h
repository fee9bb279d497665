/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Prometheus's text format. What is unknown has no sample. */
#ifndef IBV_HEALTH_RENDER_PROMETHEUS_H
#define IBV_HEALTH_RENDER_PROMETHEUS_H

#include "model/finding.h"
#include "model/host.h"
#include "model/sample.h"

/* Starts a metric; name comes without the prefix "ibv_health_". */
void prometheus_family(FILE *out, const char *name, const char *type,
		       const char *help);
/*
 * Prints a sample up to its value, which the caller adds with a newline. Pairs
 * of label names and values follow, then NULL; a NULL value is left out.
 */
void prometheus_series(FILE *out, const char *name, ...)
	__attribute__((sentinel));

/* Devices, ports and counters; with a tracker's port samples, their totals. */
void prometheus_print_host(FILE *out, const struct host *host,
			   const struct port_samples *ports);
/* The status and the findings. */
void prometheus_print_report(FILE *out, const struct report *report);

#endif
