// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The recorder's verdict on each sample, which remembers recent rises. */
#include "base/clock.h"
#include "cmd/verdict.h"
#include "rules/counter_limits.h"
#include "rules/judge.h"

enum {
	/* Several scrapes see a finding, even at one a minute. */
	HOLD_MS = 5 * MINUTE_MS,
};

void verdict_start(struct verdict *verdict, struct cli *cli)
{
	struct policy *policy = &cli->policy;

	*verdict = (struct verdict){};

	/* Only an open device tells its MTU, and a recorder opens none. */
	policy->minimums.mtu_bytes = 0;
	vec_for_each(port, &policy->ports)
		port->minimums.mtu_bytes = port->mtu_bytes = 0;
}

void verdict_update(struct verdict *verdict, const struct cli *cli,
		    const struct host *host, const struct sample *sample)
{
	struct tracker *minutes = &verdict->minutes;
	struct report *rises = &verdict->rises;

	if (sample->boot_ms > HOLD_MS)
		rises_forget(rises, sample->boot_ms - HOLD_MS);
	judge_rises(sample, &cli->policy.counters, rises);
	if (!minutes->readings ||
	    sample->boot_ms - minutes->sample.boot_ms >= MINUTE_MS) {
		tracker_update(minutes, host);
		judge_rises(&minutes->sample, &cli->policy.counters, rises);
	}
	report_free(&verdict->report);
	verdict->report = (struct report){};
	judge_host(&(struct exam){ host, &cli->policy, &cli->selection,
				   &verdict->report, sample, rises });
}

void verdict_free(struct verdict *verdict)
{
	report_free(&verdict->report);
	report_free(&verdict->rises);
	tracker_free(&verdict->minutes);
}
