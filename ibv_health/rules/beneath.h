/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges what an adapter says of itself now: its firmware and its heat. */
#ifndef IBV_HEALTH_RULES_BENEATH_H
#define IBV_HEALTH_RULES_BENEATH_H

#include "rules/exam.h"

void judge_levels(const struct exam *exam, const struct device *device);

#endif
