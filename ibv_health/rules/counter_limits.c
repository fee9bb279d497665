// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Holds what counters did against their limits. */
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/counter_limits.h"

/* An unknown rate gets the strictest limit, that of 1X SDR. */
#define SLOWEST_MBPS 2500
/* Drivers refresh a netdev's statistics about this often, so a rise may cover that. */
#define CACHED_MS 1000

struct allowance {
	double count;
	char rule[64];
};

/* A short interval is allowed a whole period's worth, or one event would alarm. */
static void allow_rate(struct allowance *allowed, uint64_t span_ms,
		       double limit, const char *period, uint64_t period_ms)
{
	allowed->count = limit * MAX(span_ms, period_ms) / period_ms;
	snprintf(allowed->rule, sizeof(allowed->rule), "at most %g %s", limit,
		 period);
}

static void allow_at_least(struct allowance *allowed, uint64_t least_to_alarm)
{
	if (allowed->count < least_to_alarm - 1)
		allowed->count = least_to_alarm - 1;
}

/* Both ways; in proportion, if the packets' last reading is not that old. */
static struct number packets_in(const struct row *row, uint64_t span_ms)
{
	struct number total = NUMBER_UNKNOWN;

	for (enum counter_role role = ROLE_RX_PACKETS; role <= ROLE_TX_PACKETS;
	     role++) {
		const struct series *series = row_role(row, role);

		if (!series)
			continue;
		if (series->rise.kind != RISE_EXACT)
			return NUMBER_UNKNOWN;
		total = number_of(
			add_capped(total.value,
				   fmin(1e19, (double)series->rise.amount *
						      (span_ms ?: 1) /
						      (series->span_ms ?: 1))));
	}
	return total;
}

static struct number received_in(const struct row *row)
{
	const struct series *series = row_role(row, ROLE_RX_PACKETS);

	return series && series->rise.kind == RISE_EXACT ?
		       number_of(series->rise.amount) :
		       NUMBER_UNKNOWN;
}

static struct allowance allowance(const struct row *row,
				  const struct series *series,
				  const struct counter_limits *limits)
{
	uint64_t mbps = row->link.rate_mbps.value, span_ms = series->span_ms;
	struct number packets = packets_in(row, span_ms);
	struct allowance allowed = { 0, "none" };

	switch (series->info->grade) {
	case GRADE_PCIE_CORRECTED:
		allow_rate(&allowed, span_ms, limits->pcie_corrected_per_minute,
			   "a minute", 60000);
		break;
	case GRADE_FEC_CORRECTED:
		/* Without a rate, what is normal at 400 Gb/s would look like a fault. */
		allowed.count = mbps ? limits->fec_ber * mbps * 1e3 *
						MAX(span_ms, CACHED_MS) :
				       INFINITY;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "at most %g of the line rate", limits->fec_ber);
		break;
	case GRADE_PAUSE_US:
		allowed.count = limits->pause_percent * 10 * span_ms;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "at most %g%% of the time", limits->pause_percent);
		break;
	case GRADE_ECN:
		packets = received_in(row);
		allowed.count = packets.known ? limits->ecn_percent / 100 *
							packets.value :
						INFINITY;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "at most %g%% of %" PRIu64 " packets",
			 limits->ecn_percent, packets.value);
		allow_at_least(&allowed, limits->loss_events);
		break;
	case GRADE_FEC_FAILED:
	case GRADE_SYMBOL:
		allowed.count = limits->symbol_ber * (mbps ?: SLOWEST_MBPS) *
				1e3 * span_ms;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "a bit error rate of at most %g", limits->symbol_ber);
		allow_at_least(&allowed, limits->symbol_errors);
		break;
	case GRADE_RECOVERY:
		allow_rate(&allowed, span_ms, limits->recoveries_per_minute,
			   "a minute", 60000);
		break;
	case GRADE_RCV_ERRORS:
		allow_rate(&allowed, span_ms, limits->rcv_errors_per_second,
			   "a second", 1000);
		break;
	case GRADE_DISCARDS:
		allow_rate(&allowed, span_ms, limits->discards_per_second,
			   "a second", 1000);
		break;
	case GRADE_LOSS:
	case GRADE_REMOTE_LOSS:
		if (packets.known) {
			allowed.count =
				limits->loss_percent / 100 * packets.value;
			snprintf(allowed.rule, sizeof(allowed.rule),
				 "at most %g%% of %" PRIu64 " packets",
				 limits->loss_percent, packets.value);
		} else {
			allow_rate(&allowed, span_ms, limits->loss_per_second,
				   "a second", 1000);
		}
		allow_at_least(&allowed, limits->loss_events);
		break;
	default:
		break;
	}
	return allowed;
}

/* A grade without a row has no limit here. NULL is the code's own advice. */
static const struct {
	enum severity severity;
	const char *advice;
} grades[] = {
	[GRADE_FATAL] = { SEVERITY_CRITICAL,
			  "The link or the adapter is failing: replace the cable, then the adapter." },
	[GRADE_SYMBOL] = { SEVERITY_CRITICAL, NULL },
	[GRADE_RECOVERY] = { SEVERITY_WARNING,
			     "The link keeps retraining: reseat or replace the cable." },
	[GRADE_RCV_ERRORS] = { SEVERITY_WARNING, NULL },
	[GRADE_DISCARDS] = { SEVERITY_WARNING,
			     "The port cannot send: look for congestion, or a stalled switch port." },
	[GRADE_LOSS] = { SEVERITY_WARNING,
			 "Packets are being lost: look for congestion, flow control settings, or a bad link on the path." },
	[GRADE_REMOTE_LOSS] = { SEVERITY_WARNING,
				"A peer, or the path to it, did not answer for a while: compare with the job's other nodes." },
	[GRADE_CRC] = { SEVERITY_WARNING, NULL },
	[GRADE_MODULE] = { SEVERITY_WARNING,
			   "The transceiver is too hot, shorted or does not answer: see the kernel log, and replace it." },
	[GRADE_TX_TIMEOUT] = { SEVERITY_WARNING,
			       "A queue of the netdev stalled, as under long pause or a stuck adapter: see the kernel log." },
	[GRADE_FEC_FAILED] = { SEVERITY_WARNING, NULL },
	[GRADE_FEC_CORRECTED] = { SEVERITY_WARNING, NULL },
	[GRADE_STORM] = { SEVERITY_WARNING, NULL },
	[GRADE_PCIE_CORRECTED] = { SEVERITY_WARNING, NULL },
	[GRADE_PCIE_NONFATAL] = { SEVERITY_WARNING, NULL },
	[GRADE_PCIE_FATAL] = { SEVERITY_CRITICAL,
			       "It is under the adapter's root port, where other devices may be too; the kernel log names it." },
	[GRADE_FIRMWARE] = { SEVERITY_WARNING, NULL },
	[GRADE_PAUSE_US] = { SEVERITY_NOTICE, NULL },
	[GRADE_ECN] = { SEVERITY_NOTICE, NULL },
	[GRADE_ADAPTER] = { SEVERITY_WARNING,
			    "The adapter reports a fault of its own or of its PCIe link: see the kernel log." },
	[GRADE_FAILED_WORK] = { SEVERITY_NOTICE,
				"Work requests failed, which a peer or the application can also cause." },
};

static enum finding_code code_of(enum counter_grade grade)
{
	switch (grade) {
	case GRADE_FEC_FAILED:
	case GRADE_FEC_CORRECTED:
		return FINDING_FEC_ERRORS;
	case GRADE_STORM:
		return FINDING_PAUSE_STORM;
	case GRADE_PCIE_CORRECTED:
	case GRADE_PCIE_NONFATAL:
	case GRADE_PCIE_FATAL:
		return FINDING_PCIE_ERRORS;
	case GRADE_FIRMWARE:
		return FINDING_FIRMWARE_ERRORS;
	case GRADE_PAUSE_US:
	case GRADE_ECN:
		return FINDING_CONGESTION;
	default:
		return FINDING_COUNTER_ERRORS;
	}
}

/* The new finding, in place of an earlier one of its kind. */
static struct finding *keep_newest(struct report *rises,
				   const struct series *series)
{
	struct finding *newest = &rises->findings.at[rises->findings.len - 1];

	newest->counter = xstrdup(series->name);
	newest->seen_ms = series->read_ms;
	for (struct finding *old = rises->findings.at; old < newest; old++) {
		if (old->code != newest->code ||
		    !number_same(old->port, newest->port) ||
		    strcmp(old->device, newest->device) ||
		    strcmp(old->counter, newest->counter))
			continue;
		/* What is within its limit again does not end a warning early. */
		if (old->severity > newest->severity &&
		    newest->severity == SEVERITY_NOTICE)
			continue;
		finding_free(old);
		*old = *newest;
		rises->findings.len--;
		return old;
	}
	return newest;
}

/* Of several that match, the last counts. */
static const struct named_limit *
named_limit(const struct counter_limits *limits, const char *counter)
{
	const struct named_limit *found = NULL;

	vec_for_each(limit, &limits->named)
		if (!strcmp(limit->glob, counter) ||
		    !fnmatch(limit->glob, counter, 0))
			found = limit;
	return found;
}

static struct finding *report_rise(const struct row *row,
				   const struct series *series,
				   const char *rule, enum severity severity,
				   struct report *rises)
{
	report_add(rises, code_of(series->info->grade), row->device, row->port,
		   "%s rose by %s%" PRIu64 " in %s, expected %s", series->name,
		   series->rise.kind == RISE_EXACT ? "" : "at least ",
		   series->rise.amount, format_duration(series->span_ms), rule)
		->severity = severity;
	return keep_newest(rises, series);
}

static void judge_named(const struct row *row, const struct series *series,
			const struct named_limit *limit, struct report *rises)
{
	uint64_t per_ms = limit->per_ms ?: 1000;
	struct allowance allowed;

	allow_rate(&allowed, series->span_ms, limit->count,
		   format_path("in %s", format_duration(per_ms)), per_ms);
	if (series->rise.amount > allowed.count ||
	    series->rise.kind == RISE_SATURATED)
		finding_advise(
			report_rise(row, series, allowed.rule,
				    limit->severity ?: SEVERITY_WARNING, rises),
			"That limit is from [counter %s] in the configuration.",
			limit->glob);
}

static void judge_rise(const struct row *row, const struct series *series,
		       const struct counter_limits *limits,
		       struct report *rises)
{
	const struct named_limit *named = named_limit(limits, series->name);
	enum counter_grade grade = series->info->grade;
	struct allowance allowed;
	struct finding *finding;

	if (named)
		judge_named(row, series, named, rises);
	if (named || grade >= ARRAY_SIZE(grades) || !grades[grade].severity)
		return;
	allowed = allowance(row, series, limits);
	if (series->rise.amount > allowed.count)
		finding = report_rise(row, series, allowed.rule,
				      grades[grade].severity, rises);
	/* A counter that has just stopped may have missed any number more. */
	else if (series->rise.kind == RISE_SATURATED)
		finding = report_rise(row, series, allowed.rule,
				      SEVERITY_WARNING, rises);
	else if (grade == GRADE_REMOTE_LOSS)
		finding = report_rise(row, series, "none", SEVERITY_NOTICE,
				      rises);
	else
		return;
	if (grades[grade].advice)
		xreplace(&finding->advice, grades[grade].advice);
}

void judge_rises(const struct sample *sample,
		 const struct counter_limits *limits, struct report *rises)
{
	vec_for_each(row, &sample->rows) {
		vec_for_each(series, &row->series) {
			if (series->rise.kind == RISE_AFTER_RESET &&
			    series_is_error(series)) {
				report_add(rises, FINDING_COUNTER_RESET,
					   row->device, row->port,
					   "%s fell to %" PRIu64, series->name,
					   series->reading.value);
				keep_newest(rises, series);
			}
			if (series->rise.amount)
				judge_rise(row, series, limits, rises);
		}
	}
}

void rises_forget(struct report *rises, uint64_t boot_ms)
{
	vec_remove_if(finding, &rises->findings, finding->seen_ms <= boot_ms,
		      finding_free(finding));
}

void rises_report(const struct report *rises, const char *device,
		  struct number port, struct report *report)
{
	vec_for_each(rise, &rises->findings) {
		struct finding *copy;

		if (!number_same(rise->port, port) ||
		    strcmp(rise->device, device))
			continue;
		copy = report_add(report, rise->code, device, port, "%s",
				  rise->message);
		copy->severity = rise->severity;
		copy->counter = xstrdup(rise->counter);
		xreplace(&copy->advice, rise->advice);
	}
}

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

static void judge_link(const struct row *row, const char *member,
		       const struct flap_limits *limits, uint64_t now_ms,
		       struct report *report)
{
	uint64_t in_window = 0, recent = 0, count;
	struct finding *finding;
	bool critical;

	vec_for_each(drop, &row->drops) {
		uint64_t age =
			now_ms > drop->time_ms ? now_ms - drop->time_ms : 0;

		if (strcmp(drop->member, member))
			continue;
		in_window += age < limits->window_ms ? drop->count : 0;
		recent += age < limits->warning_ms ? drop->count : 0;
	}
	critical = in_window >= limits->critical_drops;
	count = critical ? in_window : recent;
	if (!count)
		return;
	finding = report_add(report, FINDING_LINK_FLAP, row->device, row->port,
			     "%s%s dropped %" PRIu64
			     " time%s in the last %s, expected never",
			     *member ? "its member " : "the link", member,
			     count, plural(count),
			     format_duration(critical ? limits->window_ms :
							limits->warning_ms));
	if (critical)
		finding->severity = SEVERITY_CRITICAL;
}

void judge_drops(const struct row *row, const struct flap_limits *limits,
		 uint64_t now_ms, struct report *report)
{
	struct strings links = {};

	vec_for_each(drop, &row->drops) {
		if (strings_have(&links, drop->member))
			continue;
		strings_add(&links, xstrdup(drop->member));
		judge_link(row, drop->member, limits, now_ms, report);
	}
	strings_free(&links);
}
