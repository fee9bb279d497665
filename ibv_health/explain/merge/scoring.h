/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Weighs each symptom by its place in the job's timeline, and finds each port's first. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SCORING_H
#define IBV_HEALTH_EXPLAIN_MERGE_SCORING_H

#include "explain/explanation.h"
#include "explain/merge/job_timeline.h"

struct scored_symptom {
	struct place place;
	const struct symptom *symptom;
	double weight;
	const char *doubt; /* why it weighs less, or NULL */
	bool stopped_traffic;
	bool is_stale; /* the job outlived it by minutes */
	bool witnessed; /* by timeouts that followed, or by the peer's address */
};

/* The scored symptoms of one port, device or host. */
struct port_symptoms {
	const struct scored_symptom *scored,
		*main; /* the latter names the cause */
	size_t count;
	double weight;
	uint64_t time_ms;
	bool taken; /* by a suspect, or set aside */
};

struct scored_ports {
	VEC(struct scored_symptom) scored;
	struct port_symptoms *at;
	size_t len, cap;
};

/* early_stops has a list for each summary. Both must outlive the ports. */
void score_symptoms(const struct explanation *explanation,
		    const struct job_timeline *job,
		    const struct symptoms *early_stops,
		    struct scored_ports *ports);
void scored_ports_free(struct scored_ports *ports);

#endif
