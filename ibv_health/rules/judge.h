/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges a host against a policy. Pure: the time comes with the sample. */
#ifndef IBV_HEALTH_RULES_JUDGE_H
#define IBV_HEALTH_RULES_JUDGE_H

#include "rules/rule_input.h"

/* Adds to the report, and finishes it. */
void judge_host(const struct rule_input *input);

#endif
