/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Reads each node's history into its summary. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_HISTORIES_H
#define IBV_HEALTH_EXPLAIN_NODE_HISTORIES_H

#include "explain/node_summary.h"
#include "history/reader.h"
#include "model/selection.h"

/*
 * Adds a summary for each directory. A job, if not NULL, gives the ends that the window
 * lacks. False if one has no history to read, or not that job.
 */
bool summarize_histories(const struct strings *dirs,
			 const struct window *window, const char *job,
			 const struct selection *selection,
			 struct node_summaries *summaries);

#endif
