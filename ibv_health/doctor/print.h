/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Doctor's steps, as text and as JSON; schema/doctor.json describes that. */
#ifndef IBV_HEALTH_DOCTOR_PRINT_H
#define IBV_HEALTH_DOCTOR_PRINT_H

#include "doctor/result.h"
#include "model/host.h"

/* The summary, a line for each step, and then the findings. */
void steps_print_text(FILE *out, const struct step_results *steps,
		      const struct report *report, bool colour);
void steps_print_json(FILE *out, const struct step_results *steps,
		      const struct report *report, const struct host *host);

#endif
