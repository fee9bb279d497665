/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The timeline of a job, as most of its ports saw it. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_JOB_TIMELINE_H
#define IBV_HEALTH_EXPLAIN_MERGE_JOB_TIMELINE_H

#include "explain/node_summary.h"

/* Two clocks may each be two seconds off, and a sample takes one. */
#define SKEW_MS 5000

/* Times are since the epoch, and 0 is none. */
struct job_timeline {
	uint64_t least_level; /* of a port that took part; 0 if none did */
	uint64_t started_ms;
	/* Until when the typical port was busy, and how far the later ones lag. */
	uint64_t busy_until_ms, spread_ms, pause_ms;
	uint64_t stopped_ms, resumed_ms; /* if most ports fell silent */
	uint64_t timeouts_ms; /* when those began in earnest */
	uint64_t first_ms, last_ms; /* of the typical record */
};

void job_timeline_find(const struct node_summaries *summaries,
		       struct job_timeline *job);

static inline bool job_timeline_has_port(const struct job_timeline *job,
					 const struct port_summary *port)
{
	return port->traffic.level && port->traffic.level >= job->least_level;
}

static inline uint64_t times_apart(uint64_t a_ms, uint64_t b_ms)
{
	return a_ms > b_ms ? a_ms - b_ms : b_ms - a_ms;
}

#endif
