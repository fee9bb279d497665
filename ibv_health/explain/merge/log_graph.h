/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The log's earliest failures as edges between hosts, and the end that they share. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_LOG_GRAPH_H
#define IBV_HEALTH_EXPLAIN_MERGE_LOG_GRAPH_H

#include "explain/explanation.h"

/* A connection that failed. One of its ends may have no summary, as the line does not name it. */
struct log_edge {
	struct place from, to;
	const struct log_error *error;
	double weight;
	bool is_echo; /* its peer had failed before */
};

struct log_graph {
	VEC(struct log_edge) edges; /* the earliest first */
	/* The end that weighs most, with its device if every edge that names one agrees. */
	struct place common;
	size_t partners; /* other hosts at the far ends of its edges */
	size_t apart; /* edges that are no echoes, and do not touch it */
	bool is_common; /* it stands out as the end of most */
};

/* Whether an error can be of the time that the records are about, and of the log's last run. */
bool log_error_is_current(const struct explanation *explanation,
			  const struct log_error *error);
/* Also adds the likely ends to those that are named. */
void log_graph_build(struct explanation *explanation, struct log_graph *graph);

#endif
