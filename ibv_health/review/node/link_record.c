// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Boils the days of a node's links down to their records. */
#include <sys/param.h>

#include "base/clock.h"
#include "history/link_reader.h"
#include "review/link_limits.h"
#include "review/node/link_record.h"

enum {
	/* These keep an answer short. */
	MAX_DROP_DAYS = 10,
	MAX_GONE_PORTS = 32,
	MAX_COUNTERS = 12,
	DETAILED_COUNTERS = 2,
	/* The recorder notes a repair at its next sample. */
	NOTED_WITHIN_MS = 2000,
};

struct known_counter {
	char *name;
	bool is_wanted;
};

/* A port's rows, with only the counters that are about its cable. */
struct port_rows {
	struct link_days days;
	VEC(struct known_counter) names;
};

struct gathering {
	const struct link_request *request;
	struct reviewed_node *node;
	VEC(struct port_rows) ports; /* as the node's */
	size_t gone;
	struct link_day kept;
};

/* A record follows the GUID through a rename, and ends with its adapter. */
static struct reviewed_port *find_owner(struct gathering *all,
					const struct link_day *row)
{
	struct reviewed_port *named = NULL, *same = NULL;

	vec_for_each(port, &all->node->ports) {
		if (port->num != row->port)
			continue;
		if (!strcmp(port->device, row->device))
			named = port;
		if (row->guid && port->guid == row->guid &&
		    (!same || port == named))
			same = port;
	}
	if (same || named)
		return same ?: !row->guid || !named->guid ? named : NULL;
	if (row->day < all->node->first_day || all->gone == MAX_GONE_PORTS ||
	    !selection_has_port(all->request->selection, row->device,
				row->port))
		return NULL;
	all->gone++;
	named = vec_push(&all->node->ports);
	*named = (struct reviewed_port){ .device = xstrdup(row->device),
					 .num = row->port,
					 .guid = row->guid,
					 .is_gone = true };
	return named;
}

static bool is_about_cable(const struct reviewed_port *port,
			   struct port_rows *rows, const char *name,
			   size_t hint)
{
	struct known_counter *known =
		vec_find(it, &rows->names, hint, !strcmp(it->name, name));
	const struct counter_info *info;

	if (known)
		return known->is_wanted;
	info = reviewed_port_counter(port, name);
	known = vec_push(&rows->names);
	*known = (struct known_counter){
		xstrdup(name),
		bad_day_of(info) || info->grade == GRADE_MEMBER_DOWN
	};
	return known->is_wanted;
}

static void take_row(void *context, const struct link_day *row)
{
	struct gathering *all = context;
	const struct reviewed_port *port = find_owner(all, row);
	__typeof__(all->kept.errors) room = all->kept.errors;
	struct port_rows *rows;

	if (!port)
		return;
	while (all->ports.len < all->node->ports.len)
		(void)vec_push(&all->ports);
	rows = &all->ports.at[port - all->node->ports.at];
	room.len = 0;
	vec_for_each(count, &row->errors)
		if ((count->rise || count->at_least) &&
		    is_about_cable(port, rows, count->name,
				   count - row->errors.at))
			*vec_push(&room) = *count;
	all->kept = *row;
	all->kept.errors = room;
	all->kept.device = port->device;
	all->kept.guid = 0;
	link_days_add(&rows->days, &all->kept);
}

static int compare_days(const void *a, const void *b)
{
	const struct link_day *x = a, *y = b;

	return ORDER(x->day, y->day) ?: ORDER(x->repaired_ms, y->repaired_ms);
}

/* Of a repair that no row begins with, the whole day goes. */
static void start_at_repair(const struct gathering *all,
			    struct reviewed_port *port, struct link_days *days)
{
	struct link_record *record = &port->record;
	uint64_t noted_ms = 0, day;

	vec_for_each(row, days)
		noted_ms = MAX(noted_ms, row->repaired_ms);
	record->repaired_ms = noted_ms;
	vec_for_each(repair, all->request->repairs)
		if (repair->time_ms > record->repaired_ms + NOTED_WITHIN_MS &&
		    repair->time_ms / DAY_MS <= all->node->last_day &&
		    repair_covers(repair, port->device, number_of(port->num)))
			record->repaired_ms = repair->time_ms;
	if (!record->repaired_ms)
		return;
	day = (record->repaired_ms - 1) / DAY_MS;
	vec_remove_if(
		row, days,
		row->day <= day && row->repaired_ms != record->repaired_ms, ({
			if (row->day >= all->node->first_day)
				record->drops_before =
					add_capped(record->drops_before,
						   MAX(row->drops, 0));
			link_day_free(row);
		}));
	if (day < all->node->first_day)
		record->repaired_ms = 0;
}

static uint64_t rise_on(const struct link_day *row, const char *name)
{
	const struct day_count *count = link_day_find_error(row, name, 0);

	return count ? count->rise : 0;
}

static void add_counts(struct link_record *record, const struct link_day *row)
{
	vec_for_each(count, &row->errors) {
		struct cable_counter *counter =
			vec_find(it, &record->counters, count - row->errors.at,
				 !strcmp(it->name, count->name));

		if (!counter) {
			counter = vec_push(&record->counters);
			counter->name = xstrdup(count->name);
		}
		counter->total = add_capped(counter->total, count->rise);
		counter->at_least |= count->at_least;
	}
}

static void add_up(struct link_record *record, const struct link_day *row)
{
	record->first_day = record->first_day ?: row->day;
	record->last_day = row->day;
	record->recorded_ms = add_capped(record->recorded_ms, row->recorded_ms);
	record->down_ms = add_capped(record->down_ms, row->down_ms);
	record->drops = add_capped(record->drops, MAX(row->drops, 0));
	if (row->lowest_mbps.known)
		record->lowest_mbps = MIN(record->lowest_mbps ?: UINT64_MAX,
					  row->lowest_mbps.value);
	add_counts(record, row);
}

/* A day that was recorded in part, or on which the counter stopped, may fall short of the one before. */
static void find_rise(const struct link_days *days,
		      struct cable_counter *counter)
{
	size_t end = days->len, start;

	for (; end > 1; end--) {
		const struct link_day *row = &days->at[end - 1];
		const struct day_count *count =
			link_day_find_error(row, counter->name, 0);

		if (rise_on(row, counter->name) >
			    rise_on(row - 1, counter->name) ||
		    !((count && count->at_least) ||
		      (end == days->len && row->recorded_ms < DAY_MS * 9 / 10)))
			break;
	}
	for (start = end - 1;
	     start && rise_on(&days->at[start], counter->name) >
			      rise_on(&days->at[start - 1], counter->name);)
		start--;
	if (end - start < RISING_DAYS)
		return;
	counter->rising_days = end - start;
	counter->rose_from = rise_on(&days->at[start], counter->name);
	counter->rose_to = rise_on(&days->at[end - 1], counter->name);
}

static uint64_t first_recent_day(const struct link_record *record)
{
	return MAX(minus_capped(record->last_day + 1, RECENT_DAYS),
		   record->first_day);
}

static bool is_of_past(const struct link_record *record,
		       const struct link_day *row)
{
	return row->day < first_recent_day(record) &&
	       row->day + PAST_DAYS >= first_recent_day(record);
}

static void add_details(const struct link_days *days,
			const struct link_record *record, uint64_t bad_day,
			struct cable_counter *counter)
{
	vec_for_each(row, days) {
		uint64_t rise = rise_on(row, counter->name);
		bool is_bad = row->day >= record->first_day && rise >= bad_day;

		counter->bad_days += is_bad;
		/* A link that goes down or comes up counts errors on its way. */
		counter->is_bad_now |= is_bad &&
				       row->day + 1 >= record->last_day &&
				       row->drops <= 0;
		if (row->day >= first_recent_day(record))
			counter->recent = add_capped(counter->recent, rise);
		else if (is_of_past(record, row))
			counter->past = add_capped(counter->past, rise);
	}
	find_rise(days, counter);
}

/* In bad days; a member's drops come last. */
static double badness(const struct reviewed_port *port,
		      const struct cable_counter *counter)
{
	uint64_t bad_day =
		bad_day_of(reviewed_port_counter(port, counter->name));

	return bad_day ? (double)counter->total / (double)bad_day : 0;
}

static int compare_badness(const void *a, const void *b, void *port)
{
	const struct cable_counter *x = a, *y = b;

	return ORDER(badness(port, y), badness(port, x)) ?:
		       strcmp(x->name, y->name);
}

static bool is_worth_details(const struct reviewed_port *port,
			     const struct cable_counter *counter)
{
	return badness(port, counter) * RISING_PART >= 1;
}

static void mark_days(const struct link_days *days, const char *worst,
		      struct link_record *record)
{
	size_t drop_days = 0;

	vec_for_each(row, days)
		drop_days += row->drops > 0;
	vec_for_each(row, days) {
		uint64_t errors = worst ? rise_on(row, worst) : 0;
		bool has_drops = row->drops > 0 && drop_days-- <= MAX_DROP_DAYS;

		if (row->day >= record->first_day &&
		    (has_drops ||
		     (errors && row->day >= first_recent_day(record))))
			*vec_push(&record->days) = (struct marked_day){
				row->day, MAX(row->drops, 0), errors
			};
	}
}

static bool has_stopped_counter(const struct link_day *row)
{
	vec_for_each(count, &row->errors)
		if (count->at_least && !count->rise)
			return true;
	return false;
}

static void add_limit_once(struct reviewed_node *node, const char *words)
{
	if (!strings_have(&node->limits, words))
		strings_add(&node->limits, xstrdup(words));
}

static void make_record(const struct gathering *all, struct reviewed_port *port,
			struct link_days *days)
{
	struct link_record *record = &port->record;
	const char *worst = NULL;

	vec_sort(days, compare_days);
	start_at_repair(all, port, days);
	vec_for_each(row, days)
		if (row->day >= all->node->first_day)
			add_up(record, row);
	if (!days->len || !record->last_day)
		return;
	vec_for_each(row, days) {
		if (row->day >= first_recent_day(record))
			record->recent_ms =
				add_capped(record->recent_ms, row->recorded_ms);
		else if (is_of_past(record, row))
			record->past_ms =
				add_capped(record->past_ms, row->recorded_ms);
	}
	vec_remove_if(counter, &record->counters, !counter->total,
		      free(counter->name));
	if (record->counters.len)
		qsort_r(record->counters.at, record->counters.len,
			sizeof(*record->counters.at), compare_badness, port);
	while (record->counters.len > MAX_COUNTERS)
		free(record->counters.at[--record->counters.len].name);
	vec_for_each(counter, &record->counters) {
		if (counter - record->counters.at == DETAILED_COUNTERS ||
		    !is_worth_details(port, counter))
			break;
		add_details(
			days, record,
			bad_day_of(reviewed_port_counter(port, counter->name)),
			counter);
		worst = worst ?: counter->name;
	}
	mark_days(days, worst, record);
	if (has_stopped_counter(&days->at[days->len - 1]))
		add_limit_once(
			all->node,
			"a counter of a link's errors is at its maximum, and shows no new ones");
}

void record_links(const struct link_request *request,
		  struct reviewed_node *node)
{
	struct gathering all = { .request = request, .node = node };
	uint64_t last_day = 0;

	link_reader_run(
		&(struct link_reader){
			.path = request->dir,
			.past_day = minus_capped(node->first_day, PAST_DAYS),
			.first_day = node->first_day,
			.last_day = node->last_day,
			.take = take_row,
			.context = &all },
		&node->limits);
	vec_for_each(rows, &all.ports) {
		struct reviewed_port *port =
			&node->ports.at[rows - all.ports.at];

		make_record(&all, port, &rows->days);
		last_day = MAX(last_day, port->record.last_day);
		link_days_free(&rows->days);
		vec_for_each(known, &rows->names)
			free(known->name);
		vec_free(&rows->names);
	}
	if (last_day && last_day + 1 < node->last_day)
		add_limit_once(
			node,
			"its record ends early: see whether the recorder runs");
	vec_free(&all.ports);
	vec_free(&all.kept.errors);
}
