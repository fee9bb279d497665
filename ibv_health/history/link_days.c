// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What each link did on each day, added up from samples. */
#include "base/clock.h"
#include "health/evaluate.h"
#include "history/link_days.h"

/* Of those that wait to be saved: a year's, at 32 links. */
#define MAX_ROWS 16384

static struct link_day *get_row(struct link_days *days,
				const struct link_day *key)
{
	struct link_day *row;

	for (size_t i = days->len; i--;) {
		row = &days->at[i];
		if (row->day == key->day && row->guid == key->guid &&
		    row->port == key->port &&
		    !strcmp(row->device, key->device) &&
		    (!key->repaired_ms || row->repaired_ms == key->repaired_ms))
			return row;
	}
	row = vec_push(days);
	*row = (struct link_day){ .day = key->day,
				  .guid = key->guid,
				  .device = xstrdup(key->device),
				  .port = key->port,
				  .repaired_ms = key->repaired_ms };
	return row;
}

struct day_count *link_day_find_error(const struct link_day *row,
				      const char *name, size_t hint)
{
	return vec_find(it, &row->errors, hint, !strcmp(it->name, name));
}

static void add_error(struct link_day *row, size_t hint, struct day_count more)
{
	struct day_count *count = link_day_find_error(row, more.name, hint);

	if (!count) {
		count = vec_push(&row->errors);
		count->name = xstrdup(more.name);
	}
	count->rise = add_capped(count->rise, more.rise);
	count->at_least |= more.at_least;
}

static void add_known(struct number *sum, struct number more)
{
	if (more.known)
		*sum = number_of(add_capped(sum->value, more.value));
}

static struct link_day *add_figures(struct link_days *days,
				    const struct link_day *more)
{
	struct link_day *row = get_row(days, more);

	row->recorded_ms = add_capped(row->recorded_ms, more->recorded_ms);
	row->down_ms = add_capped(row->down_ms, more->down_ms);
	if (__builtin_add_overflow(row->drops, more->drops, &row->drops))
		row->drops = INT64_MAX;
	add_known(&row->rx_bytes, more->rx_bytes);
	add_known(&row->tx_bytes, more->tx_bytes);
	if (more->lowest_mbps.known &&
	    (!row->lowest_mbps.known ||
	     more->lowest_mbps.value < row->lowest_mbps.value))
		row->lowest_mbps = more->lowest_mbps;
	return row;
}

void link_days_add(struct link_days *days, const struct link_day *more)
{
	struct link_day *row = add_figures(days, more);
	bool is_new = !row->errors.len;

	vec_for_each(count, &more->errors) {
		if (is_new)
			*vec_push(&row->errors) =
				(struct day_count){ xstrdup(count->name),
						    count->rise,
						    count->at_least };
		else
			add_error(row, count - more->errors.at, *count);
	}
}

void link_days_take(void *days, const struct link_day *row)
{
	link_days_add(days, row);
}

static uint64_t repaired_at(const struct sample *sample,
			    const struct port_sample *ps)
{
	vec_for_each(event, &sample->events)
		if (!strcmp(event->code, EVENT_REPAIRED) &&
		    repair_covers(
			    &(struct repair){
				    .device = event->device ?:
						      (char *)EVERY_DEVICE,
				    .port = event->port },
			    ps->device, ps->port))
			return event->time_ms;
	return 0;
}

static void add_port(struct link_days *days, const struct sample *sample,
		     const struct port_sample *ps)
{
	bool is_active = number_is(ps->link.state, IBV_PORT_ACTIVE);
	uint64_t seen_ms = ps->link.state.known ? sample->elapsed_ms : 0;
	struct link_day more = {
		.day = minus_capped(sample->time_ms, 1) / DAY_MS,
		.guid = ps->guid,
		.device = ps->device,
		.port = ps->port.value,
		.recorded_ms = seen_ms,
		.down_ms = is_active ? 0 : seen_ms,
		.drops = ps->new_drops,
		.rx_bytes = port_sample_traffic(ps, ROLE_RX_BYTES),
		.tx_bytes = port_sample_traffic(ps, ROLE_TX_BYTES),
		.lowest_mbps = is_active ? ps->link.rate_mbps : NUMBER_UNKNOWN,
	};
	struct link_day *row = add_figures(days, &more);
	size_t errors = 0;

	vec_for_each(series, &ps->series)
		if (series_is_error(series) && series->reading.known)
			add_error(row, errors++,
				  (struct day_count){
					  series->name,
					  series_least_rise(series),
					  series_missed_some(series) });
	more.repaired_ms = repaired_at(sample, ps);
	if (more.repaired_ms)
		get_row(days, &more);
}

/* A virtual function shares its link, and comes and goes with a pod. */
void link_days_add_sample(struct link_days *days, const struct sample *sample)
{
	vec_for_each(ps, &sample->ports)
		if (ps->permanent && days->len < MAX_ROWS)
			add_port(days, sample, ps);
}

void link_day_free(struct link_day *row)
{
	vec_for_each(count, &row->errors)
		free(count->name);
	vec_free(&row->errors);
	free(row->device);
}

void link_days_free(struct link_days *days)
{
	vec_for_each(row, days)
		link_day_free(row);
	vec_free(days);
}
