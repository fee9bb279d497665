// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Remembers the lines of the kernel's log that still matter. The kernel overwrites
 * its log, and a device that it has given up must stay so.
 */
#include <sys/param.h>

#include "track/log.h"

static int compare_lines(const void *a, const void *b)
{
	return ORDER(((const struct log_line *)a)->sequence,
		     ((const struct log_line *)b)->sequence);
}

/* Lines from before the first reading are judged, but are no events. */
static void add_events(struct sample *sample, const struct host *host)
{
	vec_for_each(line, &sample->log.lines) {
		if (!sample->log.last.known || !line->severity ||
		    line->sequence <= sample->log.last.value)
			continue;
		vec_for_each(device, &host->devices)
			if (log_line_concerns(line, device))
				events_add(&sample->events, EVENT_KERNEL_LOG,
					   sample->time_ms, device->name,
					   NUMBER_UNKNOWN, "%s", line->text);
	}
}

/*
 * Call it for the lines in their order. *after_critical says whether a critical one
 * has been kept.
 */
static bool still_matters(const struct sample *sample,
			  const struct log_line *line, uint64_t keep_ms,
			  bool *after_critical)
{
	bool matters = line->kind->weight == LOG_WEIGHT_GIVEN_UP ||
		       (log_kind_is_ending(line->kind) && *after_critical) ||
		       (line->severity &&
			(sample_line_is_new(sample, line) ||
			 log_line_left_ms(&sample->log, line, keep_ms)));

	*after_critical |= matters && line->severity == SEVERITY_CRITICAL;
	return matters;
}

void track_log(struct sample *sample, const struct host *host,
	       struct number *merged, uint64_t keep_ms)
{
	struct kernel_log *log = &sample->log;
	bool after_critical = false;

	log->now_ms = host->log.now_ms;
	vec_for_each(line, &host->log.lines)
		if (!merged->known || line->sequence > merged->value)
			kernel_log_add(log, line);
	vec_sort(&log->lines, compare_lines);
	add_events(sample, host);
	vec_remove_if(line, &log->lines,
		      !still_matters(sample, line, keep_ms, &after_critical),
		      log_line_free(line));
	if (!(host->sources.read & FROM(KERNEL_LOG)))
		return;
	*merged = host->log.last;
	log->last = number_of(MAX(host->log.last.value, log->last.value));
}
