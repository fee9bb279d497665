// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The one way from a tracker's reading to a verdict, which every judge takes. */
#include "rules/counter_limits.h"
#include "rules/judge.h"
#include "track/faults.h"
#include "verdict/memory.h"
#include "verdict/verdict.h"

source_set verdict_sources(const struct run_config *config)
{
	source_set wanted = sources_for(USE_CHECK);

	if (config->selection.only.len)
		wanted &= ~FROM(PCI);
	if (config->policy.gpu)
		wanted |= FROM(GPU);
	vec_for_each(port, &config->policy.ports)
		if (port->netdev_mtu || port->bond_members || port->pkey ||
		    port->ipoib)
			wanted |= FROM(SETTINGS);
	return wanted;
}

void verdict_note_rises(const struct policy *policy, struct tracker *tracker,
			const struct host *host)
{
	struct report rises = {};

	judge_rises(&tracker->sample, policy, &rises);
	faults_add_rises(tracker, host, &rises);
}

void verdict_judge(const struct policy *policy, struct tracker *tracker,
		   const struct host *host, struct report *report)
{
	judge_host(&(struct rule_input){ host, policy, &tracker->selection,
					 report, &tracker->sample });
	faults_settle(tracker, host, report);
	report->boot_ms = host->start_ms;
	report_finish(report, policy->severities);
}

void verdict_renew(const struct policy *policy, struct tracker *tracker,
		   const struct host *host, struct stat *repairs,
		   bool knows_earlier, struct report *report)
{
	verdict_note_rises(policy, tracker, host);
	memory_follow_repairs(tracker, host, repairs, knows_earlier);
	report_free(report);
	*report = (struct report){};
	verdict_judge(policy, tracker, host, report);
}
