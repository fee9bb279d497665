// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges what a counter's total since boot says by itself. */
#include <inttypes.h>

#include "rules/totals.h"

/* More than a link gathers as it trains, or in months of good service. */
static const uint64_t large_totals[GRADES] = {
	[GRADE_FATAL] = 10,	    [GRADE_SYMBOL] = 1000,
	[GRADE_RECOVERY] = 100,	    [GRADE_RCV_ERRORS] = 1000,
	[GRADE_CRC] = 1000,	    [GRADE_LINK_DOWN] = 10,
	[GRADE_MEMBER_DOWN] = 10,   [GRADE_FEC_FAILED] = 1000,
	[GRADE_PCS_ERRORS] = 10000,
};

void judge_saturation(const struct device *device, const struct port *port,
		      struct report *report)
{
	vec_for_each(counter, &port->counters) {
		const struct counter_info *info = counter->info;
		const char *hidden;

		if (!counter->saturated)
			continue;
		if (info->grade == GRADE_LINK_DOWN)
			hidden = "link drops between two readings";
		else
			hidden = counter_is_error(info) ?
					 "further errors of this kind" :
					 "what it counts";
		report_add(report, FINDING_COUNTER_SATURATED, device->name,
			   number_of(port->num),
			   "%s has stopped at its maximum of %" PRIu64
			   ": %s can no longer be seen",
			   counter->name, counter->reading.value, hidden)
			->counter = xstrdup(counter->name);
	}
}

static bool is_large(const struct counter *counter)
{
	enum counter_grade grade = counter->info->grade;

	return large_totals[grade] &&
	       counter->reading.value >= large_totals[grade] &&
	       !counter->saturated;
}

void judge_totals(const struct device *device, const struct port *port,
		  struct report *report)
{
	struct strbuf list;
	FILE *out = NULL;

	vec_for_each(counter, &port->counters) {
		if (!is_large(counter))
			continue;
		if (out)
			fputs(", ", out);
		out = out ?: strbuf_open(&list);
		fprintf(out, "%s %" PRIu64, counter->name,
			counter->reading.value);
	}
	if (!out)
		return;
	report_add(report, FINDING_COUNTERS_UNJUDGED, device->name,
		   number_of(port->num),
		   "large totals, with no earlier reading to judge them by: %s",
		   strbuf_close(&list));
	free(list.text);
}
