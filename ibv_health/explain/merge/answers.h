/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads the nodes' answers to explain, as pdsh, clush or srun gathered them. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_ANSWERS_H
#define IBV_HEALTH_EXPLAIN_MERGE_ANSWERS_H

#include "explain/node_summary.h"

#define ANSWERS_MAX_SIZE (256 << 20)

/*
 * Adds a summary for each answer, and one without data for each node that only
 * failed. Changes the len bytes and their final NUL. Returns how many answered.
 */
size_t answers_parse(char *bytes, size_t len, struct node_summaries *summaries);

/* Adds a summary without data. */
struct node_summary *answers_add_missing(struct node_summaries *summaries,
					 const char *host, const char *why);

#endif
