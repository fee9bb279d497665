/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the rules are given, and how they add a finding. */
#ifndef IBV_HEALTH_RULES_RULE_INPUT_H
#define IBV_HEALTH_RULES_RULE_INPUT_H

#include "model/host.h"
#include "model/policy.h"
#include "model/sample.h"
#include "model/selection.h"

struct rule_input {
	/* Read with USE_CHECK's sources and the selection. */
	const struct host *host;
	const struct policy *policy;
	const struct selection *selection;
	struct report *report;
	const struct sample
		*sample; /* of the host's tracker; NULL for saved text */
};

#define ADD_FOR_HOST(input, code, ...)                                    \
	report_add((input)->report, FINDING_##code, NULL, NUMBER_UNKNOWN, \
		   __VA_ARGS__)
#define ADD_FOR_DEVICE(input, code, device, ...)                    \
	report_add((input)->report, FINDING_##code, (device)->name, \
		   NUMBER_UNKNOWN, __VA_ARGS__)
#define ADD_FOR_PORT(input, code, device, port, ...)                \
	report_add((input)->report, FINDING_##code, (device)->name, \
		   number_of((port)->num), __VA_ARGS__)

#endif
