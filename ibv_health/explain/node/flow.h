/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Follows one port's traffic: when it ran, fell silent, or was held back. */
#ifndef IBV_HEALTH_EXPLAIN_NODE_FLOW_H
#define IBV_HEALTH_EXPLAIN_NODE_FLOW_H

#include "explain/node_summary.h"
#include "model/sample.h"

/* What a packet stands for on a port that counts no bytes, and the reverse. */
#define PACKET_BYTES 1024

struct silence_span {
	uint64_t from_ms, to_ms;
};

struct direction {
	double level; /* bytes a second, while busy */
	uint64_t started_ms, busy_ms, known_ms;
	struct silence_span longest, second;
};

enum holdup_kind {
	HOLDUP_SENT_PAUSE,
	HOLDUP_GOT_PAUSE,
	HOLDUP_NO_CREDIT, /* InfiniBand's counterpart of the last */
	HOLDUPS
};

struct holdup {
	uint64_t from_ms, time_ms, end_ms;
	double share; /* the most, of the time */
};

/* A zeroed one is ready. */
struct flow {
	struct direction rx, tx;
	struct holdup now[HOLDUPS], longest[HOLDUPS];
	double usual_waits, usual_tx; /* a second */
};

void flow_add(struct flow *flow, const struct port_sample *ps,
	      uint64_t time_ms);
struct busy_period flow_traffic(const struct flow *flow);
/* Adds a symptom for each way in which it was held back for long. */
void flow_add_symptoms(const struct flow *flow, const struct port_summary *port,
		       struct symptoms *symptoms);

#endif
