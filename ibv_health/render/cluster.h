/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The verdicts on many hosts, and which of them are the odd ones out. */
#ifndef IBV_HEALTH_RENDER_CLUSTER_H
#define IBV_HEALTH_RENDER_CLUSTER_H

#include "model/finding.h"
#include "model/host.h"

/* What the text format says of a host's devices. */
struct description {
	char *brief, *all_well;
};

/* A report for each host. One that is printed has a description of each, too. */
struct cluster {
	struct hosts hosts;
	VEC(struct report) reports;
	VEC(struct description) descriptions;
};

/* Of the last host and report. After it, text has no need of that host's devices. */
void cluster_describe_newest(struct cluster *cluster);
void cluster_free(struct cluster *cluster);

enum severity cluster_status(const struct cluster *cluster);
/* Makes "64 hosts: 1 critical, 63 ok". */
char *cluster_describe_totals(const struct cluster *cluster);

/* A summary, the groups of hosts that are alike, and unless brief each host. */
void cluster_print_text(FILE *out, const struct cluster *cluster, bool brief,
			bool colour);
void cluster_print_json(FILE *out, const struct cluster *cluster);

#endif
