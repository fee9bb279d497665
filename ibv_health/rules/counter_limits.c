// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Holds what counters did against their limits. */
#include <inttypes.h>

#include "base/parse.h"
#include "base/text.h"
#include "rules/counter_limits.h"

/* An unknown rate gets the strictest limit, that of 1X SDR. */
#define SLOWEST_MBPS 2500

struct allowance {
	double count;
	char rule[64];
};

/* A short interval is allowed a whole period's worth, or one event would alarm. */
static void allow_rate(struct allowance *allowed,
		       const struct interval *interval, double limit,
		       const char *period, uint64_t period_ms)
{
	uint64_t span = interval->elapsed_ms > period_ms ?
				interval->elapsed_ms :
				period_ms;

	allowed->count = limit * span / period_ms;
	snprintf(allowed->rule, sizeof(allowed->rule), "at most %g a %s", limit,
		 period);
}

static void allow_at_least(struct allowance *allowed, uint64_t least_to_alarm)
{
	if (allowed->count < least_to_alarm - 1)
		allowed->count = least_to_alarm - 1;
}

static struct allowance allowance(enum counter_grade grade,
				  const struct interval *interval,
				  const struct counter_limits *limits)
{
	uint64_t mbps = interval->port ? interval->port->rate_mbps.value : 0;
	struct allowance allowed = { 0, "none" };

	switch (grade) {
	case GRADE_SYMBOL:
		allowed.count = limits->symbol_ber * (mbps ?: SLOWEST_MBPS) *
				1e3 * interval->elapsed_ms;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "a bit error rate of at most %g", limits->symbol_ber);
		allow_at_least(&allowed, limits->symbol_errors);
		break;
	case GRADE_RECOVERY:
		allow_rate(&allowed, interval, limits->recoveries_per_minute,
			   "minute", 60000);
		break;
	case GRADE_RCV_ERRORS:
		allow_rate(&allowed, interval, limits->rcv_errors_per_second,
			   "second", 1000);
		break;
	case GRADE_DISCARDS:
		allow_rate(&allowed, interval, limits->discards_per_second,
			   "second", 1000);
		break;
	case GRADE_LOSS:
		if (interval->packets.known) {
			allowed.count = limits->loss_percent / 100 *
					interval->packets.value;
			snprintf(allowed.rule, sizeof(allowed.rule),
				 "at most %g%% of %" PRIu64 " packets",
				 limits->loss_percent, interval->packets.value);
		} else {
			allow_rate(&allowed, interval, limits->loss_per_second,
				   "second", 1000);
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
	[GRADE_CRC] = { SEVERITY_WARNING, NULL },
	[GRADE_FAILED_WORK] = { SEVERITY_NOTICE,
				"Work requests failed, which a peer or the application can also cause." },
};

bool judge_rise(const struct interval *interval, const struct counter *counter,
		struct delta delta, const struct counter_limits *limits,
		struct report *report)
{
	enum counter_grade grade = counter_info(counter->name)->grade;
	struct allowance allowed = allowance(grade, interval, limits);
	struct finding *finding;

	if (grade >= ARRAY_SIZE(grades) || !grades[grade].severity ||
	    delta.amount <= allowed.count)
		return false;
	finding = report_add(
		report, FINDING_COUNTER_ERRORS, interval->device->name,
		interval->port ? number_of(interval->port->num) :
				 NUMBER_UNKNOWN,
		"%s rose by %s%" PRIu64 " in %s, expected %s", counter->name,
		delta.kind == DELTA_SATURATED ? "at least " : "", delta.amount,
		format_duration(interval->elapsed_ms), allowed.rule);
	finding->counter = xstrdup(counter->name);
	finding->severity = grades[grade].severity;
	if (grades[grade].advice)
		xreplace(&finding->advice, grades[grade].advice);
	return true;
}

void judge_saturation(const struct device *device, const struct port *port,
		      struct report *report)
{
	vec_for_each(counter, &port->counters) {
		const struct counter_info *info;
		const char *hidden;

		if (!counter->saturated)
			continue;
		info = counter_info(counter->name);
		if (info->grade == GRADE_LINK_DOWN)
			hidden = "link drops between two readings";
		else
			hidden = info->grade != GRADE_NONE ?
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

void judge_drops(const struct device *device, const struct port *port,
		 const struct remembered *remembered,
		 const struct flap_limits *limits, uint64_t now_ms,
		 struct report *report)
{
	uint64_t in_window = 0, recent = 0, count;
	struct finding *finding;
	bool critical;

	if (!remembered)
		return;
	vec_for_each(drop, &remembered->drops) {
		uint64_t age =
			now_ms > drop->time_ms ? now_ms - drop->time_ms : 0;

		in_window += age < limits->window_ms ? drop->count : 0;
		recent += age < limits->warning_ms ? drop->count : 0;
	}
	critical = in_window >= limits->critical_drops;
	count = critical ? in_window : recent;
	if (!count)
		return;
	finding = report_add(report, FINDING_LINK_FLAP, device->name,
			     number_of(port->num),
			     "the link dropped %" PRIu64
			     " time%s in the last %s, expected never",
			     count, plural(count),
			     format_duration(critical ? limits->window_ms :
							limits->warning_ms));
	if (critical)
		finding->severity = SEVERITY_CRITICAL;
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(**(char **const *)a, **(char **const *)b);
}

void device_keys(const struct host *host, struct strings *keys)
{
	VEC(char **) order = {};

	/* Neither is enough: rxe has no bus address, and EFA on 6.1 no GUID. */
	vec_for_each(device, &host->devices) {
		bool anonymous = !device->parent && !device->node_guid.value;

		strings_add(keys, xasprintf("%s %016" PRIx64 "%s%s",
					    device->parent ?: "-",
					    device->node_guid.value,
					    anonymous ? " " : "",
					    anonymous ? device->name : ""));
	}
	vec_for_each(key, keys)
		*vec_push(&order) = key;
	vec_sort(&order, compare_keys);

	/* Devices that look alike are told apart by their names after all. */
	for (size_t i = 0, next; i < order.len; i = next) {
		for (next = i + 1; next < order.len &&
				   !compare_keys(&order.at[i], &order.at[next]);
		     next++)
			;
		for (size_t twin = i; next - i > 1 && twin < next; twin++) {
			char **key = order.at[twin], *shared = *key;

			*key = xasprintf("%s %s", shared,
					 host->devices.at[key - keys->at].name);
			free(shared);
		}
	}
	vec_free(&order);
}
