/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* A job on a simulated cluster, and what goes wrong in it. Times are seconds. */
#ifndef TESTS_INCIDENT_H
#define TESTS_INCIDENT_H

#include <stdbool.h>

#include "model/cause.h"

#define MAX_NODES 64
#define PORTS 8

/* It holds from "from" up to "to"; a zeroed one never does. */
struct period {
	double from, to;
};

enum quantity {
	ERRORS, /* physical ones */
	TIMEOUTS,
	FAILURES, /* of work requests */
	PCIE_CORRECTED,
	PCIE_FATAL,
	FIRMWARE,
	STORMS,
	PAUSE_SENT, /* microseconds */
	PAUSE_RECEIVED,
	DROPS,
	QUANTITIES
};

/* So many a second, on top of the usual. */
struct excess {
	enum quantity quantity;
	struct period period;
	double rate;
	bool ramps; /* it grows to that rate */
};

struct port_plan {
	double bytes; /* a second, while the job runs */
	double chatter; /* bytes a second, always */
	double usual[QUANTITIES]; /* a second */
	double clumps; /* of physical errors, a second */
	struct excess excesses[6];
	int excess_count;
	struct period down, silent, stuck, gone, narrow;
	bool sends_when_silent;
	bool guilty;
	bool logs_failure; /* to reach the guilty port */
};

struct node_plan {
	double skew;
	double end; /* of its share of the job */
	bool missing; /* its history is not to be had */
	struct period unrecorded;
	bool restarts; /* at the end of that */
	struct port_plan ports[PORTS];
};

struct incident {
	enum cause cause;
	const char *variant;
	bool roce;
	int interval;
	double since, until; /* the record begins at 0 */
	double start, fault;
	double phase, pause; /* the job computes for so long in each phase */
	double stays; /* a process, after its traffic */
	int nodes;
	struct node_plan plans[MAX_NODES];
};

double uniform(double least, double most);
bool chance(double probability);
/* Draws all that is not given: the cause, and the number of nodes. */
void incident_plan(struct incident *incident);

static inline bool during(struct period period, double time)
{
	return time >= period.from && time < period.to;
}

#endif
