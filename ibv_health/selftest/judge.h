/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Findings from a traffic test. */
#ifndef IBV_HEALTH_SELFTEST_JUDGE_H
#define IBV_HEALTH_SELFTEST_JUDGE_H

#include "model/finding.h"
#include "selftest/selftest.h"

void judge_selftest(const struct selftest *test,
		    const struct selftest_gates *gates, struct report *report);

/* Adds a finding about both ends. Between hosts it says which they are. */
struct finding *report_add_path(struct report *report, enum finding_code code,
				const struct selftest *test, const char *fmt,
				...) PRINTF(4, 5);
/* Likewise about one. */
struct finding *report_add_end(struct report *report, enum finding_code code,
			       const struct selftest *test, unsigned int end,
			       const char *message);

#endif
