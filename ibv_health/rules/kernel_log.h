/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Judges the lines of the kernel's log that the tracker remembers. */
#ifndef IBV_HEALTH_RULES_KERNEL_LOG_H
#define IBV_HEALTH_RULES_KERNEL_LOG_H

#include "rules/rule_input.h"

void judge_kernel_log(const struct rule_input *input);

#endif
