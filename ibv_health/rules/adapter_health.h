/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges what an adapter says of itself now: its firmware and its heat. */
#ifndef IBV_HEALTH_RULES_ADAPTER_HEALTH_H
#define IBV_HEALTH_RULES_ADAPTER_HEALTH_H

#include "rules/rule_input.h"

void judge_adapter_health(const struct rule_input *input,
			  const struct device *device);

#endif
