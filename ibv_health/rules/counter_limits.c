// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Holds what counters did against their limits. */
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/parse.h"
#include "rules/counter_limits.h"

/* An unknown rate gets the strictest limit, that of 1X SDR. */
#define SLOWEST_MBPS 2500
/* Drivers refresh a netdev's statistics about this often, so a rise may cover that. */
#define CACHED_MS 1000
/* A Reed-Solomon (544,514) codeword. One that is lost now and then is no fault. */
#define FEC_BLOCK_BITS 5440
#define LEAST_FEC_BLOCKS 2
#define LONG_AGO_MS (12 * HOUR_MS)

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

/* What a counter did since its last reading, or else in the present minute. */
struct judged_rise {
	const struct port_sample *ps;
	const struct series *series;
	bool of_minute;
	struct rise rise;
	uint64_t span_ms;
};

static struct judged_rise stretch_of(const struct port_sample *ps,
				     const struct series *series,
				     bool of_minute)
{
	return (struct judged_rise){ ps, series, of_minute,
				     of_minute ? series->minute : series->rise,
				     of_minute ? series->minute_ms :
						 series->span_ms };
}

/*
 * What another counter rose by in the same time. If that was read at other moments,
 * its rise is scaled.
 */
static struct number rise_beside(const struct judged_rise *judged,
				 const struct series *series)
{
	struct judged_rise other;

	if (!series)
		return NUMBER_UNKNOWN;
	other = stretch_of(judged->ps, series, judged->of_minute);
	if (other.rise.kind != RISE_EXACT)
		return NUMBER_UNKNOWN;
	return number_of(
		fmin(1e19, (double)other.rise.amount * (judged->span_ms ?: 1) /
				   (other.span_ms ?: 1)));
}

/* The packets that were received and sent. */
static struct number rdma_packets(const struct judged_rise *judged)
{
	struct number total = NUMBER_UNKNOWN;

	for (enum counter_role role = ROLE_RX_PACKETS; role <= ROLE_TX_PACKETS;
	     role++) {
		const struct series *series =
			port_sample_role(judged->ps, role);
		struct number part = rise_beside(judged, series);

		if (series && !part.known)
			return NUMBER_UNKNOWN;
		if (series)
			total = number_of(add_capped(total.value, part.value));
	}
	return total;
}

/*
 * A netdev discards frames of any kind. Some drivers leave RDMA's packets out of
 * their count of frames, so the larger of the two is the nearer to all of them.
 */
static struct number packets_at_risk(const struct judged_rise *judged)
{
	const char *name = judged->series->name;
	struct number packets = rdma_packets(judged), frames;

	if (strcmp(judged->series->info->name, NETDEV_DISCARDS))
		return packets;
	frames = rise_beside(judged,
			     port_sample_find_series(
				     judged->ps,
				     format_path("%.*s" NETDEV_FRAMES,
						 (int)(strlen(name) -
						       strlen(NETDEV_DISCARDS)),
						 name),
				     0));
	if (frames.known)
		return number_of(MAX(frames.value, packets.value));
	return number_if_nonzero(packets.value);
}

static struct allowance allowance(const struct judged_rise *judged,
				  const struct counter_limits *limits)
{
	const struct port_sample *ps = judged->ps;
	uint64_t mbps = ps->link.rate_mbps.value, span_ms = judged->span_ms;
	struct number packets;
	struct allowance allowed = { 0, "none" };

	switch (judged->series->info->grade) {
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
		packets = rise_beside(judged,
				      port_sample_role(ps, ROLE_RX_PACKETS));
		allowed.count = packets.known ? limits->ecn_percent / 100 *
							packets.value :
						INFINITY;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "at most %g%% of %" PRIu64 " packets",
			 limits->ecn_percent, packets.value);
		allow_at_least(&allowed, limits->loss_events);
		break;
	case GRADE_FEC_FAILED:
		allowed.count = limits->fec_block_ratio *
				(mbps ?: SLOWEST_MBPS) * 1e3 * span_ms /
				FEC_BLOCK_BITS;
		snprintf(allowed.rule, sizeof(allowed.rule),
			 "at most %g of all blocks", limits->fec_block_ratio);
		allow_at_least(&allowed, LEAST_FEC_BLOCKS);
		break;
	case GRADE_PCS_ERRORS:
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
		packets = packets_at_risk(judged);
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
} grades[GRADES] = {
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
	[GRADE_PCS_ERRORS] = { SEVERITY_WARNING, NULL },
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
	case GRADE_PCS_ERRORS:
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

static struct finding *report_rise(const struct judged_rise *judged,
				   const char *rule, enum severity severity,
				   struct report *report)
{
	const struct series *series = judged->series;
	struct finding *finding = report_add(
		report, code_of(series->info->grade), judged->ps->device,
		judged->ps->port, "%s rose by %s%" PRIu64 " in %s, expected %s",
		series->name,
		judged->rise.kind == RISE_EXACT ? "" : "at least ",
		judged->rise.amount, format_duration(judged->span_ms), rule);

	finding->severity = severity;
	finding->counter = xstrdup(series->name);
	return finding;
}

static struct finding *judge_named(const struct judged_rise *judged,
				   const struct named_limit *limit,
				   struct report *report)
{
	uint64_t per_ms = limit->per_ms ?: 1000;
	struct allowance allowed;
	struct finding *finding;

	allow_rate(&allowed, judged->span_ms, limit->count,
		   format_path("in %s", format_duration(per_ms)), per_ms);
	if (judged->rise.amount <= allowed.count &&
	    judged->rise.kind != RISE_SATURATED)
		return NULL;
	finding = report_rise(judged, allowed.rule,
			      limit->severity ?: SEVERITY_WARNING, report);
	finding_advise(finding,
		       "That limit is from [counter %s] in the configuration.",
		       limit->glob);
	return finding;
}

static struct finding *advise(struct finding *finding, enum counter_grade grade)
{
	if (grades[grade].advice)
		xreplace(&finding->advice, grades[grade].advice);
	return finding;
}

static struct finding *judge_graded(const struct judged_rise *judged,
				    const struct counter_limits *limits,
				    struct report *report)
{
	enum counter_grade grade = judged->series->info->grade;
	struct allowance allowed;
	bool over;

	if (!grades[grade].severity)
		return NULL;
	allowed = allowance(judged, limits);
	over = judged->rise.amount > allowed.count;
	/* A counter that has just stopped may have missed any number more. */
	if (!over && judged->rise.kind != RISE_SATURATED)
		return NULL;
	return advise(report_rise(judged, allowed.rule,
				  over ? grades[grade].severity :
					 SEVERITY_WARNING,
				  report),
		      grade);
}

static void judge_rise(const struct port_sample *ps,
		       const struct series *series, const struct policy *policy,
		       struct report *report)
{
	const struct counter_limits *limits = &policy->counters;
	const struct named_limit *named = named_limit(limits, series->name);
	const struct judged_rise stretches[] = { stretch_of(ps, series, false),
						 stretch_of(ps, series, true) };
	struct finding *finding = NULL;

	for (size_t i = 0; !finding && i < ARRAY_SIZE(stretches); i++)
		finding = named ? judge_named(&stretches[i], named, report) :
				  judge_graded(&stretches[i], limits, report);
	if (!finding && !named && series->info->grade == GRADE_REMOTE_LOSS)
		advise(report_rise(stretches, "none", SEVERITY_NOTICE, report),
		       GRADE_REMOTE_LOSS);
	/* If the reading before is that old, the errors may be long past. */
	if (finding && finding->severity == SEVERITY_CRITICAL &&
	    series->span_ms > LONG_AGO_MS)
		finding->severity = SEVERITY_WARNING;
}

void judge_rises(const struct sample *sample, const struct policy *policy,
		 struct report *report)
{
	vec_for_each(ps, &sample->ports) {
		vec_for_each(series, &ps->series) {
			if (series->rise.kind == RISE_AFTER_RESET &&
			    series_is_error(series))
				report_add(report, FINDING_COUNTER_RESET,
					   ps->device, ps->port,
					   "%s fell to %" PRIu64, series->name,
					   series->reading.value)
					->counter = xstrdup(series->name);
			if (series->rise.amount)
				judge_rise(ps, series, policy, report);
		}
	}
}
