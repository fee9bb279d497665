// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges the link drops that a tracker remembers. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/drops.h"

/* The drops of one link in the last lasts_ms. */
struct drop_count {
	uint64_t lasts_ms, count;
	uint64_t until_ms; /* when fewer than enough will be left; 0 if so now */
};

static struct drop_count count_drops(const struct port_sample *ps,
				     const char *member, uint64_t now_ms,
				     uint64_t lasts_ms, uint64_t enough)
{
	struct drop_count drops = { .lasts_ms = lasts_ms };

	for (size_t i = ps->drops.len; i--;) {
		const struct drop *drop = &ps->drops.at[i];

		if (strcmp(drop->member, member) ||
		    minus_capped(now_ms, drop->time_ms) >= lasts_ms)
			continue;
		drops.count = add_capped(drops.count, drop->count);
		if (drops.count >= enough && !drops.until_ms)
			drops.until_ms = drop->time_ms + lasts_ms;
	}
	return drops;
}

static void judge_link(const struct port_sample *ps, const char *member,
		       const struct policy *policy, uint64_t now_ms,
		       struct report *report)
{
	struct drop_count drops =
		count_drops(ps, member, now_ms, policy->lifetimes.flaps_ms,
			    policy->critical_drops);
	bool critical = drops.until_ms;
	struct finding *finding;

	if (!critical)
		drops = count_drops(ps, member, now_ms,
				    lifetime_of_drop(&policy->lifetimes), 1);
	if (!drops.count)
		return;
	finding = report_add(report, FINDING_LINK_FLAP, ps->device, ps->port,
			     "%s%s dropped %" PRIu64
			     " time%s in the last %s, expected never",
			     *member ? "its member " : "the link", member,
			     drops.count, plural(drops.count),
			     format_duration(drops.lasts_ms));
	finding->subject = *member ? xstrdup(member) : NULL;
	finding->until_ms = drops.until_ms;
	if (critical)
		finding->severity = SEVERITY_CRITICAL;
}

void judge_drops(const struct port_sample *ps, const struct policy *policy,
		 uint64_t now_ms, struct report *report)
{
	struct strings links = {};

	vec_for_each(drop, &ps->drops) {
		if (strings_have(&links, drop->member))
			continue;
		strings_add(&links, xstrdup(drop->member));
		judge_link(ps, drop->member, policy, now_ms, report);
	}
	strings_free(&links);
}
