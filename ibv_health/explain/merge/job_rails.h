/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Sorts a job's ports into rails: those that have the same place on their nodes. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_JOB_RAILS_H
#define IBV_HEALTH_EXPLAIN_MERGE_JOB_RAILS_H

#include "explain/explanation.h"
#include "explain/merge/job_timeline.h"

struct job_port {
	struct place place;
	const struct port_summary *port;
	size_t index; /* among its node's ports whose names few others have; or SIZE_MAX */
};

struct job_rail {
	const struct job_port *at;
	size_t len;
};

struct job_rails {
	VEC(struct job_port) ports;
	struct job_rail *at;
	size_t len, cap;
};

/* Of the ports that took part; or of all, if none had traffic. */
void job_rails_find(const struct explanation *explanation,
		    const struct job_timeline *job, struct job_rails *rails);
void job_rails_free(struct job_rails *rails);

#endif
