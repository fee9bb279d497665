// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Findings from a traffic test between two hosts. */
#include <inttypes.h>
#include <sys/param.h>

#include "model/likeness.h"
#include "rules/counter_limits.h"
#include "rules/drops.h"
#include "selftest/judge.h"
#include "selftest/judge_rails.h"

/* Of its siblings' bandwidth, below which a rail is slow. */
#define SLOW_PERCENT 60

#define copy_text(array, text) \
	snprintf(array, sizeof(array), "%s", (text) ?: "")

static void list_counters(const struct port_sample *ps,
			  struct rail_errors *errors)
{
	errors->total = port_sample_errors(ps);
	vec_for_each(series, &ps->series) {
		struct rail_counter *counter;

		if (!series_is_error(series) || !series->delta.value ||
		    errors->counter_count == RAIL_MAX_COUNTERS)
			continue;
		counter = &errors->counters[errors->counter_count++];
		copy_text(counter->name, series->name);
		counter->rise = series->delta.value;
	}
}

static void list_findings(struct report *report, struct rail_errors *errors)
{
	/* The worst come first, so those that find no room matter least. */
	report_finish(report, (enum severity[FINDING_CODES]){});
	errors->finding_count = MIN(report->findings.len, RAIL_MAX_FINDINGS);
	for (size_t i = 0; i < errors->finding_count; i++) {
		const struct finding *from = &report->findings.at[i];
		struct rail_finding *to = &errors->findings[i];

		to->code = from->code;
		to->severity = from->severity;
		copy_text(to->counter, from->counter);
		copy_text(to->message, from->message);
		copy_text(to->advice, from->advice);
	}
}

void judge_rail_errors(const struct selftest_end *end, const struct host *host,
		       const struct sample *sample, const struct policy *policy,
		       struct rail_errors *errors)
{
	const struct device *device = host_find_device(host, end->device);
	const struct port_sample *ps =
		port_samples_find(&sample->ports, end->device, end->port);
	struct report report = {};

	if (device && device->read != READ_DONE) {
		report_add(&report, FINDING_SOURCE_UNREADABLE, end->device,
			   end->port, "its counters were not read: %s",
			   device_read_problem(device));
	} else if (ps) {
		list_counters(ps, errors);
		judge_rises(sample, policy, &report);
		judge_drops(ps, policy, sample->boot_ms, &report);
	}
	list_findings(&report, errors);
	report_free(&report);
}

static void report_errors(struct rail *rail, unsigned int side)
{
	const struct rail_errors *errors = &rail->errors[side];

	for (size_t i = 0; i < errors->finding_count; i++) {
		const struct rail_finding *from = &errors->findings[i];
		struct finding *to =
			report_add_end(&rail->report,
				       from->code < FINDING_CODES ?
					       from->code :
					       FINDING_COUNTER_ERRORS,
				       &rail->test, side, from->message);

		to->severity = from->severity;
		to->counter = *from->counter ? xstrdup(from->counter) : NULL;
		xreplace(&to->advice, *from->advice ? from->advice : NULL);
	}
}

/* The peer does not tell its driver, which its board implies. */
static struct likeness likeness_of_end(const struct selftest_end *end)
{
	return (struct likeness){ NULL, end->board_id, end->link_layer };
}

/* Not by their rates: a link that trained lower is just what should show. */
static bool are_siblings(const struct selftest *a, const struct selftest *b)
{
	for (unsigned int side = 0; side < 2; side++)
		if (likeness_compare(likeness_of_end(&a->ends[side]),
				     likeness_of_end(&b->ends[side])))
			return false;
	return a != b && a->transport == b->transport;
}

static int compare_speeds(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Of two in the middle the higher, so that slow rails do not hide each other. */
static uint64_t siblings_median(const struct rails *rails,
				const struct selftest *test)
{
	VEC(uint64_t) speeds = {};
	uint64_t median;

	vec_for_each(rail, &rails->list)
		if (rail->test.outcome == SELFTEST_PASSED &&
		    are_siblings(test, &rail->test))
			*vec_push(&speeds) =
				selftest_bits_per_second(&rail->test).value;
	vec_sort(&speeds, compare_speeds);
	median = speeds.len ? speeds.at[speeds.len / 2] : 0;
	vec_free(&speeds);
	return median;
}

static void judge_speed(const struct rails *rails, struct rail *rail)
{
	const struct selftest *test = &rail->test;
	double own = selftest_bits_per_second(test).value;
	double usual = siblings_median(rails, test);

	if (100 * own < SLOW_PERCENT * usual)
		report_add_path(
			&rail->report, FINDING_RAIL_SLOW, test,
			"%s moved %.3f Gb/s, expected at least %d%% of its siblings' %.3f",
			selftest_op_text(selftest_main_op(test)), own / 1e9,
			SLOW_PERCENT, usual / 1e9);
}

static enum severity configured(const struct rails_terms *terms,
				const struct finding *finding)
{
	for (size_t i = 0; i < terms->severity_count; i++)
		if (terms->severities[i].code == finding->code)
			return terms->severities[i].severity;
	return finding->severity;
}

/* The stricter configuration counts, so a peer cannot excuse a failure. */
static void finish(const struct rails *rails, struct report *report)
{
	const struct rails_terms *own = &rails->terms[rails->side];
	const struct rails_terms *peers =
		rails->met ? &rails->terms[!rails->side] : own;

	vec_for_each(finding, &report->findings)
		finding->severity = MAX(configured(own, finding),
					configured(peers, finding));
	report_finish(report, (enum severity[FINDING_CODES]){});
}

static void report_crossed(struct rail *rail)
{
	const struct selftest_end *wanted = &rail->test.ends[1];
	const struct selftest_end *found = &rail->crossed_with->test.ends[1];

	report_add_path(&rail->report, FINDING_CABLES_CROSSED, &rail->test,
			"the cables are crossed: it reaches %s/%" PRIu64
			" of %s, and not %s/%" PRIu64,
			found->device, found->port.value,
			selftest_host_text(found->host), wanted->device,
			wanted->port.value);
}

static void judge_rail(const struct rails *rails, struct rail *rail)
{
	const struct selftest_gates gates = rails_gates(rails);
	struct report *report = &rail->report;

	if (rail->test.outcome == SELFTEST_RUNNING)
		xreplace(&report_add_path(report, FINDING_SELFTEST_INCOMPLETE,
					  &rail->test, "it was not tested")
				  ->advice,
			 NULL);
	else if (rail->crossed_with)
		report_crossed(rail);
	else
		judge_selftest(&rail->test, &gates, report);
	if (rail->second.outcome != SELFTEST_RUNNING)
		judge_selftest(&rail->second, &(struct selftest_gates){},
			       report);
	if (rail->test.outcome == SELFTEST_PASSED)
		judge_speed(rails, rail);
	report_errors(rail, 0);
	report_errors(rail, 1);
	finish(rails, report);
}

void judge_rails(struct rails *rails, struct report *report)
{
	if (rails->problem) {
		struct finding *finding =
			report_add(report, rails->problem_code, NULL,
				   NUMBER_UNKNOWN, "%s", rails->problem);

		/* That is a signal, which more time would not mend. */
		if (finding->code == FINDING_SELFTEST_INCOMPLETE)
			xreplace(&finding->advice, NULL);
	}
	if (rails->met && strcmp(rails->releases[0], rails->releases[1]))
		report_add(report, FINDING_PEER_RELEASE_DIFFERS, NULL,
			   NUMBER_UNKNOWN, "%s runs release %s, and %s runs %s",
			   rails_host_text(rails, 0), rails->releases[0],
			   rails_host_text(rails, 1), rails->releases[1]);
	finish(rails, report);
	vec_for_each(rail, &rails->list) {
		judge_rail(rails, rail);
		vec_for_each(from, &rail->report.findings) {
			struct finding *to =
				report_add(report, from->code, from->device,
					   from->port, "%s", from->message);

			to->severity = from->severity;
			to->counter = xstrdup(from->counter);
			xreplace(&to->advice, from->advice);
		}
	}
	report_finish(report, (enum severity[FINDING_CODES]){});
}
