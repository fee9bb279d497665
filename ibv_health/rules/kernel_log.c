// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Judges the lines of the kernel's log that the tracker remembers. */
#include "base/parse.h"
#include "base/text.h"
#include "rules/kernel_log.h"

/* A device, or else a PCI function that lacks one. */
struct adapter {
	const struct device *device;
	const struct pci_function *function;
};

static bool concerns(const struct log_line *line, struct adapter adapter)
{
	if (adapter.device)
		return log_line_concerns(line, adapter.device);
	return !strcmp(adapter.function->address, line->subject) ||
	       (adapter.function->path &&
		log_line_is_on_path(line, adapter.function->path));
}

static bool is_before(const struct log_line *line, struct number record)
{
	return record.known && line->sequence <= record.value;
}

static bool was_repaired(const struct sample *sample,
			 const struct log_line *line, const char *device)
{
	vec_for_each(repair, &sample->repairs)
		if (is_before(line, repair->log_last) &&
		    repair_covers(repair, device, NUMBER_UNKNOWN))
			return true;
	return false;
}

static bool is_function(const struct log_line *line)
{
	return strchr(line->subject, ':');
}

static bool ends(const struct log_line *ending, const struct log_line *line)
{
	if (!log_kind_is_ending(ending->kind) ||
	    ending->sequence < line->sequence)
		return false;
	/* A link that works again says nothing of the firmware behind it. */
	if (ending->kind->cause == CAUSE_PCIE)
		return line->kind->cause == CAUSE_PCIE &&
		       line->kind->weight == LOG_WEIGHT_GIVEN_UP;
	/* The recovery of one function of a bond does not end the other's fault. */
	return log_line_is_from_above(line) || !is_function(line) ||
	       !is_function(ending) || !strcmp(ending->subject, line->subject);
}

static bool works_again(const struct sample *sample,
			const struct log_line *line, struct adapter adapter)
{
	vec_for_each(later, &sample->log.lines)
		if (ends(later, line) && concerns(later, adapter))
			return true;
	vec_for_each(ps, &sample->ports)
		if (adapter.device && is_before(line, ps->log_before) &&
		    !strcmp(ps->device, adapter.device->name))
			return true;
	return false;
}

static void judge_line(const struct rule_input *input,
		       const struct log_line *line, struct adapter adapter)
{
	const char *device = adapter.device ? adapter.device->name : NULL;
	const struct sample *sample = input->sample;
	uint64_t age_ms = minus_capped(sample->log.now_ms.value, line->time_ms);
	uint64_t left_ms =
		log_line_left_ms(&sample->log, line,
				 lifetime_of_line(&input->policy->lifetimes));
	bool given_up = line->kind->weight == LOG_WEIGHT_GIVEN_UP;
	enum severity severity = line->severity;
	struct finding *finding;

	if (!concerns(line, adapter) || was_repaired(sample, line, device))
		return;
	/*
	 * A fault that is over is only a warning: jobs lost their queue pairs, but
	 * a new job will not.
	 */
	if (severity == SEVERITY_CRITICAL &&
	    (works_again(sample, line, adapter) ||
	     (!given_up && !left_ms && sample->log.now_ms.known))) {
		severity = SEVERITY_WARNING;
		given_up = false;
	}
	/* A judge that runs seldom still hears of each line once. */
	if (!given_up && !left_ms && !sample_line_is_new(sample, line))
		return;

	finding = report_add(
		input->report, FINDING_KERNEL_LOG, device, NUMBER_UNKNOWN,
		"logged%s%s%s: %s", sample->log.now_ms.known ? " " : "",
		sample->log.now_ms.known ? format_duration(age_ms) : "",
		sample->log.now_ms.known ? " ago" : "", line->text);
	finding->severity = severity;
	finding->subject = xasprintf("%s %s", line->subject, line->kind->text);
	finding->since_ms = minus_capped(sample->time_ms, age_ms);
	if (given_up)
		finding->lifetime = LIFETIME_GIVEN_UP;
	else
		finding->until_ms = sample->boot_ms + left_ms;
	if (!device)
		finding->rests_on = FROM(PCI);
}

void judge_kernel_log(const struct rule_input *input)
{
	const struct host *host = input->host;

	vec_for_each(line, &input->sample->log.lines) {
		if (!line->severity)
			continue;
		vec_for_each(device, &host->devices)
			if (device_has_role(device, PORT_NETWORK))
				judge_line(input, line,
					   (struct adapter){ device, NULL });
		/* The line may tell why an adapter has no device. */
		vec_for_each(function, &host->pci)
			if (!function->has_device && !function->excused)
				judge_line(input, line,
					   (struct adapter){ NULL, function });
	}
}
