/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The steps that doctor takes up the stack, and what came of each. */
#ifndef IBV_HEALTH_DOCTOR_RESULT_H
#define IBV_HEALTH_DOCTOR_RESULT_H

#include "model/finding.h"

enum step_reach {
	REACH_CHECKED,
	REACH_NOT_CHECKED, /* what it needs could not be read */
	REACH_NOT_APPLICABLE, /* the host has no such part */
};

struct step_result {
	enum doctor_step id;
	const char *name;
	enum step_reach reach;
	enum severity severity; /* of its worst finding */
	char *detail; /* what it saw, in one line */
};

struct step_results {
	struct step_result *at;
	size_t len, cap;
};

static inline void steps_free(struct step_results *steps)
{
	vec_for_each(step, steps)
		free(step->detail);
	vec_free(steps);
}

#endif
