// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* check's rounds: one reading or two, held against what is remembered. */
#include "base/clock.h"
#include "render/traffic.h"
#include "rules/missing_ports.h"
#include "verdict/check.h"
#include "verdict/memory.h"
#include "verdict/verdict.h"

static void take_reading(const struct check *check, const struct host *host,
			 struct tracker *tracker, bool ends_interval)
{
	const struct run_config *config = check->config;
	const struct view view = { .selection = &config->selection,
				   .host = host };

	tracker_update(tracker, host);
	verdict_note_rises(&config->policy, tracker, host);
	if (check->traffic && ends_interval)
		traffic_print(check->traffic, &view, &tracker->sample);
}

/*
 * The first of a window's two readings. Its findings stand if the second cannot
 * read their sources. The log's lines are left new, for the second to report.
 */
static void take_first_reading(const struct check *check,
			       const struct host *host, struct tracker *tracker)
{
	struct number log_judged;
	struct report report = {};

	take_reading(check, host, tracker, check->state_path);
	log_judged = tracker->sample.log_judged;
	verdict_judge(&check->config->policy, tracker, host, &report);
	tracker->sample.log_judged = log_judged;
	report_free(&report);
}

/* The state file is locked only now, so that a stuck device holds up no other run. */
static void judge(struct check *check, const struct host *first,
		  const struct host *last, struct report *report)
{
	const struct run_config *config = check->config;
	struct tracker tracker = { .selection = config->selection,
				   .lifetimes = config->policy.lifetimes,
				   .sample.has_past = check->window_ms };
	const struct host *earliest = check->window_ms ? first : last;
	struct state_file state;
	struct report held = {};
	char *error = NULL;

	if (check->state_path)
		error = state_file_begin(&state, check->state_path,
					 config->timeout_ms, &tracker);
	else
		memory_adopt(&tracker, earliest, &held);
	/*
	 * --traffic reports all of a job's errors, even if the port was repaired
	 * since.
	 */
	if (check->state_path && !check->traffic)
		memory_take_repairs(&tracker, earliest);
	if (check->window_ms)
		take_first_reading(check, first, &tracker);
	take_reading(check, last, &tracker, true);
	verdict_judge(&config->policy, &tracker, last, report);
	if (check->state_path && !error)
		error = state_file_commit(&state, &tracker);
	if (error)
		report_add(report, FINDING_STATE_FILE_ERROR, NULL,
			   NUMBER_UNKNOWN, "%s", error);
	report_finish(report, config->policy.severities);
	memory_report_held(&held, report);
	check->lacks_adapter = lacks_adapter(last, &tracker.sample);
	free(error);
	tracker_free(&tracker);
}

void check_host(struct check *check, source_set wanted, struct host *host,
		struct report *report)
{
	const struct run_config *config = check->config;
	struct reader_options options = run_config_reading(config);
	struct host first = {};

	options.repeats = check->window_ms;
	if (check->window_ms) {
		reader_once(&options, wanted & ~FROM_VERBS, &first);

		sleep_ms(check->window_ms);
	}
	reader_once(&options, wanted, host);
	judge(check, &first, host, report);
	strings_copy(&report->config_files, &config->applied);
	host_free(&first);
}

void check_for_doctor(const struct run_config *config, const struct host *host,
		      struct report *report, struct report *held)
{
	struct tracker tracker = { .selection = config->selection,
				   .lifetimes = config->policy.lifetimes };
	struct policy policy = config->policy;

	memset(policy.severities, 0, sizeof(policy.severities));
	memory_adopt(&tracker, host, held);
	tracker_update(&tracker, host);
	verdict_note_rises(&policy, &tracker, host);
	verdict_judge(&policy, &tracker, host, report);
	strings_copy(&report->config_files, &config->applied);
	tracker_free(&tracker);
}
