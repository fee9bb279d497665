/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Weighs each sign by its place in the job's course, and finds each port's first. */
#ifndef IBV_HEALTH_EXPLAIN_MERGE_SCORING_H
#define IBV_HEALTH_EXPLAIN_MERGE_SCORING_H

#include "explain/explanation.h"
#include "explain/merge/job_timeline.h"

struct clue {
	struct place place;
	const struct sign *sign;
	double weight;
	const char *doubt; /* why it weighs less, or NULL */
	bool stopped_traffic;
	bool witnessed; /* by timeouts that followed, or by the peer's address */
};

/* The clues of one port, device or host. */
struct lead {
	const struct clue *clues, *main; /* the latter names the cause */
	size_t count;
	double weight;
	uint64_t time_ms;
	bool taken; /* by a suspect, or set aside */
};

struct leads {
	VEC(struct clue) clues;
	struct lead *at;
	size_t len, cap;
};

/* absences has a list for each account. Both must outlive the leads. */
void leads_find(const struct explanation *explanation,
		const struct course *course, const struct signs *absences,
		struct leads *leads);
void leads_free(struct leads *leads);

#endif
