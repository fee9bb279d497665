// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Finds the links that drop again and again, are far worse than their likes, or get worse.
 *
 * A switch that restarts, or a driver that is reloaded, takes many links down. So of each
 * day's drops only those count that most of the node's other ports, and most of the link's
 * neighbours, did not have. Its neighbours are the next few on its switch or, with no
 * topology, on its rail. Errors are held against the median of the like ports, per day
 * on record. review/link_limits.h has every limit.
 */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "base/parse.h"
#include "base/percentile.h"
#include "base/text.h"
#include "review/link_limits.h"
#include "review/merge/links.h"

enum {
	NEIGHBOURS_EACH_SIDE = 3,
	/* Of two in the middle, the lower. */
	LOW_MEDIAN = 49,
	/* So that a rate of a few a year is no 0. */
	RATE_SCALE = 1000,

	WEIGHT_REPEATS = 100,
	WEIGHT_ERRORS = 20,
	WEIGHT_WORSENS = 10,
	WEIGHT_SHARED = 1,
};

struct usual_rate {
	struct likeness likeness;
	const struct counter_info *info;
	struct number scaled; /* unknown if no other like port is on record */
};

struct link_judge {
	struct review *review;
	VEC(struct usual_rate) usual;
	struct bad_link link; /* in the making */
};

static void PRINTF(3, 4) add_evidence(struct link_judge *judge, double weight,
				      const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	strings_add(&judge->link.evidence, xvasprintf(fmt, ap));
	va_end(ap);
	judge->link.weight += weight;
}

static const char *switch_of(const struct reviewed_port *port)
{
	return port->ends.len && port->ends.at->cable ?
		       port->ends.at->cable->switch_id :
		       NULL;
}

static int compare_neighbourhoods(const struct reviewed_port *x,
				  const struct reviewed_port *y)
{
	if (switch_of(x) || switch_of(y))
		return strcmp(switch_of(x) ?: "", switch_of(y) ?: "");
	return reviewed_port_compare_rails(x, y);
}

static int compare_neighbour_ports(const void *a, const void *b)
{
	const struct reviewed_port *x = *(struct reviewed_port *const *)a,
				   *y = *(struct reviewed_port *const *)b;

	return compare_neighbourhoods(x, y) ?:
					      reviewed_port_compare_places(x, y);
}

static void add_drops_on(struct values *drops, const struct reviewed_port *port,
			 uint64_t day)
{
	uint64_t count = 0;

	vec_for_each(marked, &port->record.days)
		count = marked->day == day ? marked->drops : count;
	/* A spare port has no link to drop. */
	if (count ||
	    (port->record.first_day <= day && day <= port->record.last_day &&
	     port->record.down_ms < port->record.recorded_ms))
		*vec_push(drops) = count;
}

static uint64_t shared_drops(const struct reviewed_ports *neighbours,
			     size_t index, uint64_t day)
{
	const struct reviewed_port *port = neighbours->at[index];
	struct values on_node = {}, beside = {};
	uint64_t by_node, by_neighbours;

	vec_for_each(other, &port->node->ports)
		if (other != port)
			add_drops_on(&on_node, other, day);
	for (size_t i = minus_capped(index, NEIGHBOURS_EACH_SIDE);
	     i < neighbours->len && i <= index + NEIGHBOURS_EACH_SIDE; i++)
		if (i != index)
			add_drops_on(&beside, neighbours->at[i], day);
	/* A single one may be the other end of the same cable. */
	if (beside.len == 1)
		beside.len = 0;
	by_node = take_percentile(&on_node, LOW_MEDIAN);
	by_neighbours = take_percentile(&beside, LOW_MEDIAN);
	return MAX(by_node, by_neighbours);
}

/* Whether so many days, or so many drops, lie within a span of days. */
static bool has_spell(const struct link_record *record, uint64_t span,
		      uint64_t days, uint64_t drops)
{
	vec_for_each(first, &record->days) {
		uint64_t day_count = 0, drop_count = 0;

		for (const struct marked_day *it = first;
		     it < record->days.at + record->days.len &&
		     it->day < first->day + span;
		     it++) {
			day_count += !!it->drops;
			drop_count = add_capped(drop_count, it->drops);
		}
		if (day_count >= days || drop_count >= drops)
			return true;
	}
	return false;
}

static void judge_link_drops(struct link_judge *judge,
			     const struct reviewed_ports *neighbours,
			     size_t index)
{
	const struct link_record *record = &judge->link.port->record;
	uint64_t own_drops = 0, shared = 0;
	struct link_record own = {};

	vec_for_each(day, &record->days) {
		uint64_t others =
			day->drops ?
				MIN(day->drops,
				    shared_drops(neighbours, index, day->day)) :
				0;

		shared = add_capped(shared, others);
		own_drops = add_capped(own_drops, day->drops - others);
		if (day->drops > others)
			*vec_push(&own.days) = (struct marked_day){
				.day = day->day, .drops = day->drops - others
			};
	}
	if (has_spell(&own, REPEAT_DAYS, 2, UINT64_MAX) ||
	    has_spell(&own, THIRD_DROP_DAYS, UINT64_MAX, 3))
		add_evidence(judge,
			     WEIGHT_REPEATS + 10 * (double)own.days.len +
				     5 * log2((double)own_drops),
			     "it dropped %" PRIu64
			     " times%s, and was down for %s",
			     record->drops,
			     shared ? format_path(", %" PRIu64
						  " of them with other ports",
						  shared) :
				      "",
			     format_duration(record->down_ms));
	else if (has_spell(record, REPEAT_DAYS, SHARED_DAYS, UINT64_MAX))
		add_evidence(
			judge, WEIGHT_SHARED,
			"it dropped %" PRIu64
			" times, but with most ports of its node or its switch: look there before the cable",
			record->drops);
	vec_free(&own.days);
}

/* A record of less than a day is not scaled up. */
static double per_day(uint64_t total, uint64_t ms)
{
	return (double)total / fmax((double)ms / DAY_MS, 1);
}

static uint64_t scaled_rate(const struct reviewed_port *port,
			    const struct counter_info *info)
{
	uint64_t most = 0;

	/* Each member of a bond has one. */
	vec_for_each(counter, &port->record.counters)
		if (strstr(counter->name, info->name) &&
		    reviewed_port_counter(port, counter->name) == info)
			most = MAX(most, counter->total);
	return (uint64_t)fmin(
		RATE_SCALE * per_day(most, port->record.recorded_ms), 0x1p63);
}

static struct number find_usual_rate(struct link_judge *judge,
				     const struct counter_info *info)
{
	struct likeness likeness = reviewed_port_likeness(judge->link.port);
	struct values rates = {};
	struct usual_rate *usual;

	vec_for_each(known, &judge->usual)
		if (known->info == info &&
		    !likeness_compare(known->likeness, likeness))
			return known->scaled;
	vec_for_each(it, &judge->review->ports)
		if ((*it)->record.recorded_ms > (*it)->record.down_ms &&
		    !likeness_compare(reviewed_port_likeness(*it), likeness))
			*vec_push(&rates) = scaled_rate(*it, info);
	usual = vec_push(&judge->usual);
	*usual = (struct usual_rate){ .likeness = likeness, .info = info };
	if (rates.len > 1)
		usual->scaled = number_of(percentile(&rates, LOW_MEDIAN));
	vec_free(&rates);
	return usual->scaled;
}

static void judge_counter(struct link_judge *judge,
			  const struct cable_counter *counter)
{
	const struct link_record *record = &judge->link.port->record;
	const struct counter_info *info =
		reviewed_port_counter(judge->link.port, counter->name);
	double bad_day = (double)bad_day_of(info), weight, usual;
	double recent = per_day(counter->recent, record->recent_ms),
	       past = per_day(counter->past, record->past_ms);
	double rate =
		fmax(per_day(counter->total, record->recorded_ms), recent);
	bool is_bad = counter->bad_days > 1 || counter->is_bad_now;
	bool is_rising = counter->rising_days >= RISING_DAYS &&
			 (double)counter->rose_to * RISING_PART >= bad_day &&
			 counter->rose_to / RISING_FACTOR >= counter->rose_from;
	struct number scaled;

	if (!bad_day || (!is_bad && !is_rising))
		return;
	scaled = find_usual_rate(judge, info);
	usual = (double)scaled.value / RATE_SCALE;
	is_rising &= rate >= WORSE * usual;
	if (is_bad && (rate >= FAR_WORSE * usual ||
		       rate >= BAD_WHATEVER_THE_LIKES * bad_day))
		weight = WEIGHT_ERRORS + 10 * log10(1 + rate / bad_day);
	else if (is_rising ||
		 (is_bad && rate >= WORSE * usual &&
		  record->past_ms >= DAY_MS && recent >= FAR_WORSE * past))
		weight = log10(1 + rate / bad_day);
	else
		return;
	if (!judge->link.evidence.len)
		counter_member(counter->name, judge->link.member);
	add_evidence(judge, weight, "%s rose by %s%" PRIu64 ": %.0f a day, %s",
		     counter->name, counter->at_least ? "at least " : "",
		     counter->total, rate,
		     scaled.known ?
			     format_path("and on like ports %.0f", usual) :
			     "with no like port to compare");
	if (is_rising)
		add_evidence(judge, WEIGHT_WORSENS,
			     "it gets worse: on %" PRIu64
			     " days in a row that went from %" PRIu64
			     " a day to %" PRIu64,
			     counter->rising_days, counter->rose_from,
			     counter->rose_to);
	else if (record->past_ms >= DAY_MS && recent >= FAR_WORSE * past &&
		 recent > 0)
		add_evidence(judge, WEIGHT_WORSENS,
			     "it got worse: that was %.0f a day before", past);
}

/* What the reader of a ticket wants to know, though it lists no link by itself. */
static void add_circumstances(struct link_judge *judge)
{
	const struct reviewed_port *port = judge->link.port;
	const struct link_record *record = &port->record;
	const char *rate = port->values[PROPERTY_RATE];
	uint64_t most = 0, mbps;

	vec_for_each(counter, &record->counters) {
		char member[MEMBER_SIZE];

		if (reviewed_port_counter(port, counter->name)->grade !=
			    GRADE_MEMBER_DOWN ||
		    !counter_member(counter->name, member))
			continue;
		add_evidence(judge, 0,
			     "its member %s dropped %" PRIu64 " time%s", member,
			     counter->total, plural(counter->total));
		if (counter->total > most &&
		    judge->link.weight >= WEIGHT_REPEATS)
			memcpy(judge->link.member, member, sizeof(member));
		most = MAX(most, counter->total);
	}
	if (record->lowest_mbps && rate && parse_rate_mbps(rate, &mbps) &&
	    record->lowest_mbps < mbps)
		add_evidence(judge, 0, "it has run at only %s Gb/s",
			     format_gbps(record->lowest_mbps));
	if (record->repaired_ms)
		add_evidence(
			judge, 0, "all that is since its repair at %s%s",
			view_utc(record->repaired_ms),
			record->drops_before ?
				format_path(", before which it dropped %" PRIu64
					    " time%s",
					    record->drops_before,
					    plural(record->drops_before)) :
				"");
	if (port->is_gone)
		add_evidence(judge, 0, "the node no longer has this port");
}

static void judge_link(struct link_judge *judge,
		       const struct reviewed_ports *neighbours, size_t index)
{
	const struct reviewed_port *port = neighbours->at[index];

	judge->link = (struct bad_link){ .port = port };
	if (port->record.drops > 1)
		judge_link_drops(judge, neighbours, index);
	vec_for_each(counter, &port->record.counters)
		if (counter->bad_days || counter->rising_days)
			judge_counter(judge, counter);
	if (!judge->link.evidence.len)
		return;
	add_circumstances(judge);
	*vec_push(&judge->review->links) = judge->link;
}

static int compare_bad_links(const void *a, const void *b)
{
	const struct bad_link *x = a, *y = b;

	return ORDER(y->weight, x->weight) ?:
		       reviewed_port_compare_places(x->port, y->port);
}

void find_bad_links(struct review *review)
{
	struct link_judge judge = { .review = review };

	vec_sort(&review->ports, compare_neighbour_ports);
	vec_for_each_run(first, end, &review->ports,
			 !compare_neighbourhoods(*first, *end)) {
		const struct reviewed_ports neighbours = { .at = first,
							   .len = end - first };

		for (size_t i = 0; i < neighbours.len; i++)
			judge_link(&judge, &neighbours, i);
	}
	vec_sort(&review->links, compare_bad_links);
	vec_free(&judge.usual);
}
