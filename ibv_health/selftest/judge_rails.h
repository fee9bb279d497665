/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Findings from a traffic test between two hosts. */
#ifndef IBV_HEALTH_SELFTEST_JUDGE_RAILS_H
#define IBV_HEALTH_SELFTEST_JUDGE_RAILS_H

#include "model/host.h"
#include "model/policy.h"
#include "model/sample.h"
#include "selftest/rails.h"

/*
 * What an end's counters gained, by this host's limits. The sample spans the
 * test, and host is the reading after it.
 */
void judge_rail_errors(const struct selftest_end *end, const struct host *host,
		       const struct sample *sample, const struct policy *policy,
		       struct rail_errors *errors);

/*
 * Gives each rail its report, and finishes the report of them all. It uses
 * nothing that the peer lacks, so both come to one verdict.
 */
void judge_rails(struct rails *rails, struct report *report);

#endif
