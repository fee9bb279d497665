/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges how a host is set up, step by step from the bus upwards. Pure. */
#ifndef IBV_HEALTH_DOCTOR_DOCTOR_H
#define IBV_HEALTH_DOCTOR_DOCTOR_H

#include "doctor/result.h"
#include "rules/rule_input.h"

/*
 * Adds to the report, and finishes it. It holds check's verdict, but without the
 * configured severities: some codes change here.
 */
void doctor_examine(const struct rule_input *input, struct step_results *steps);

#endif
