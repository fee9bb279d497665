// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges what an adapter says of itself now: its firmware, its heat, and the kernel's log. */
#include <fnmatch.h>
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/beneath.h"

static struct finding *judge_sensor(const struct exam *exam,
				    const struct device *device,
				    const struct counter *sensor)
{
	const struct counter *own = counters_find(
		&device->counters, format_path("%s:limit", sensor->name));
	uint64_t limit = exam->policy->counters.temperature ?:
				 own ? own->reading.value :
				       0;

	if (!limit || sensor->reading.value < limit)
		return NULL;
	return ADD_FOR_DEVICE(exam, TEMPERATURE_HIGH, device,
			      "%s is at %" PRIu64 " C, expected below %" PRIu64,
			      sensor->name + strlen(TEMPERATURE_COUNTER),
			      sensor->reading.value, limit);
}

static struct finding *report_failed(const struct exam *exam,
				     const struct device *device,
				     const struct counter *reporter)
{
	const char *name = reporter->name + strlen(FIRMWARE_COUNTER);
	struct finding *finding =
		ADD_FOR_DEVICE(exam, FIRMWARE_ERRORS, device,
			       "its health reporter %.*s is in error",
			       (int)(strrchr(name, ':') - name), name);

	finding->severity = SEVERITY_CRITICAL;
	return finding;
}

void judge_levels(const struct exam *exam, const struct device *device)
{
	vec_for_each(counter, &device->counters) {
		struct finding *finding = NULL;

		if (!counter->reading.value)
			continue;
		if (counter->source == SOURCE_DEVLINK &&
		    !fnmatch(FIRMWARE_COUNTER "*:failed", counter->name, 0))
			finding = report_failed(exam, device, counter);
		else if (counter->source == SOURCE_TEMPERATURE &&
			 fnmatch("*:limit", counter->name, 0))
			finding = judge_sensor(exam, device, counter);
		if (finding)
			finding->counter = xstrdup(counter->name);
	}
}

/* Since the last run with the state file, or else within the window. */
static bool is_recent(const struct exam *exam, const struct log_line *line)
{
	const struct number *now = &exam->host->log.now_ms;

	if (exam->sample && exam->sample->log_saved.known)
		return line->sequence > exam->sample->log_saved.value;
	return now->known &&
	       line->time_ms + exam->policy->log_window_ms >= now->value;
}

static void report_line(const struct exam *exam, const struct log_line *line,
			const char *device)
{
	uint64_t now = exam->host->log.now_ms.value;

	report_add(exam->report, FINDING_KERNEL_LOG, device, NUMBER_UNKNOWN,
		   "logged %s ago: %s",
		   format_duration(now > line->time_ms ? now - line->time_ms :
							 0),
		   line->text)
		->severity = line->severity;
}

void judge_kernel_log(const struct exam *exam)
{
	const struct host *host = exam->host;

	vec_for_each(line, &host->log.lines) {
		if (!is_recent(exam, line))
			continue;
		vec_for_each(device, &host->devices)
			if (device_has_role(device, PORT_NETWORK) &&
			    log_line_concerns(line, device))
				report_line(exam, line, device->name);
		/* It may tell why an adapter has no device. */
		vec_for_each(function, &host->pci)
			if (!function->has_device && !function->excused &&
			    !strcmp(function->address, line->subject))
				report_line(exam, line, NULL);
	}
}
