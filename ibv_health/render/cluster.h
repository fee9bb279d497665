/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verdicts on many hosts, and which of them are the odd ones out. */
#ifndef IBV_HEALTH_RENDER_CLUSTER_H
#define IBV_HEALTH_RENDER_CLUSTER_H

#include "model/finding.h"
#include "model/host.h"

/* There is a report for each host. */
enum severity cluster_status(const struct hosts *hosts,
			     const struct report *reports);

/* A summary, the groups of hosts that are alike, and unless brief each host. */
void cluster_print_text(FILE *out, const struct hosts *hosts,
			const struct report *reports, bool brief, bool colour);
void cluster_print_json(FILE *out, const struct hosts *hosts,
			const struct report *reports);

#endif
