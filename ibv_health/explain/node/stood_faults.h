/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Lists the faults that a node's recorder held in a window of time. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_STOOD_FAULTS_H
#define IBV_HEALTH_EXPLAIN_NODE_STOOD_FAULTS_H

#include "explain/node_summary.h"
#include "model/sample.h"
#include "model/selection.h"

/* For the window's first sample, and each whose lasting facts have changed. */
void stood_faults_add(struct node_summary *summary, const struct sample *sample,
		      const struct selection *selection);

#endif
