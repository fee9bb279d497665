/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Follows what one port's transport counters tell: loss, timeouts, and requests that fail. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_TRANSPORT_H
#define IBV_HEALTH_EXPLAIN_NODE_TRANSPORT_H

#include "explain/node_summary.h"
#include "model/sample.h"

/* Rises that follow each other closely. */
struct counter_run {
	uint64_t last_ms, count;
};

/* From the first packet that a port sends after a rest. */
struct attempt {
	uint64_t from_ms, last_ms, sent, received, failures;
};

/* A zeroed one is ready. */
struct transport {
	struct transport_summary found;
	struct counter_run timeouts, duplicates;
	struct loss_spell spell;
	struct attempt attempt;
	size_t series_seen;
};

/* is_busy says that the port's traffic went on in this sample, both ways. */
void transport_add(struct transport *transport, const struct port_sample *ps,
		   uint64_t time_ms, bool is_busy);

#endif
