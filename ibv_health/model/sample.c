// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a sample, and freeing it. */
#include <inttypes.h>
#include <math.h>

#include "base/parse.h"
#include "base/text.h"
#include "health/evaluate.h"
#include "model/names.h"
#include "model/sample.h"

struct event *events_add(struct events *events, const char *code,
			 uint64_t time_ms, const char *device,
			 struct number port, const char *fmt, ...)
{
	struct event *event = vec_push(events);
	va_list ap;

	event->code = xstrdup(code);
	event->time_ms = time_ms;
	event->device = xstrdup(device);
	event->port = port;
	va_start(ap, fmt);
	event->message = xvasprintf(fmt, ap);
	va_end(ap);
	return event;
}

static char *describe_rate(const struct link *link)
{
	const char *gbps = format_gbps(link->rate_mbps.value);

	if (!link->lanes.known)
		return xasprintf("%s Gb/s", gbps);
	return xasprintf("%s Gb/s (%" PRIu64 "X)", gbps, link->lanes.value);
}

void events_add_link_change(struct events *events, uint64_t time_ms,
			    const struct port_sample *ps,
			    const struct link *old, const struct link *now)
{
	char from[LINK_NAME_SIZE], to[LINK_NAME_SIZE];

	if (number_changed(old->state, now->state) ||
	    number_changed(old->phys_state, now->phys_state))
		events_add(events, EVENT_STATE_CHANGE, time_ms, ps->device,
			   ps->port, "%s -> %s", link_name(from, old),
			   link_name(to, now));
	if (number_changed(old->rate_mbps, now->rate_mbps) ||
	    number_changed(old->lanes, now->lanes)) {
		char *before = describe_rate(old), *after = describe_rate(now);

		events_add(events, EVENT_RATE_CHANGE, time_ms, ps->device,
			   ps->port, "%s -> %s", before, after);
		free(before);
		free(after);
	}
}

void events_add_gap(struct events *events, uint64_t from_ms, uint64_t to_ms)
{
	uint64_t lasted = to_ms - from_ms;
	struct event *gap =
		events_add(events, EVENT_GAP, from_ms, NULL, NUMBER_UNKNOWN,
			   "no samples for %s", format_duration(lasted));

	gap->lasted_ms = lasted;
}

void events_add_copy(struct events *to, const struct event *event)
{
	struct event *copy =
		events_add(to, event->code, event->time_ms, event->device,
			   event->port, "%s", event->message);

	copy->lasted_ms = event->lasted_ms;
	copy->counter = xstrdup(event->counter);
	copy->member = xstrdup(event->member);
	copy->is_stray = event->is_stray;
}

void events_copy(struct events *to, const struct events *from)
{
	vec_for_each(event, from)
		events_add_copy(to, event);
}

const struct event *events_find(const struct events *events, const char *code)
{
	vec_for_each(event, events)
		if (!strcmp(event->code, code))
			return event;
	return NULL;
}

void event_free(struct event *event)
{
	free(event->code);
	free(event->device);
	free(event->counter);
	free(event->member);
	free(event->message);
}

void events_free(struct events *events)
{
	vec_for_each(event, events)
		event_free(event);
	vec_free(events);
}

bool link_same(const struct link *a, const struct link *b)
{
	return number_same(a->state, b->state) &&
	       number_same(a->phys_state, b->phys_state) &&
	       number_same(a->rate_mbps, b->rate_mbps) &&
	       number_same(a->lanes, b->lanes);
}

const char *link_name(char buf[LINK_NAME_SIZE], const struct link *link)
{
	const char *phys = phys_state_name(link->phys_state);

	if (number_is(link->phys_state, 0) ||
	    (number_is(link->phys_state, PORT_PHYS_LINK_UP) &&
	     !number_is(link->state, IBV_PORT_DOWN)))
		phys = NULL;
	snprintf(buf, LINK_NAME_SIZE, "%s%s%s", state_name(link->state) ?: "?",
		 phys ? "/" : "", phys ?: "");
	return buf;
}

int port_sample_compare(const void *a, const void *b)
{
	const struct port_sample *x = a, *y = b;
	int order = strcmp(x->device, y->device);

	if (order || x->port.known != y->port.known)
		return order ?: x->port.known - y->port.known;
	return ORDER(x->port.value, y->port.value);
}

struct port_sample *port_samples_find(const struct port_samples *ports,
				      const char *device, struct number port)
{
	const struct port_sample key = { .device = (char *)device,
					 .port = port };

	if (!ports->len)
		return NULL;
	return bsearch(&key, ports->at, ports->len, sizeof(key),
		       port_sample_compare);
}

struct port_sample *port_samples_find_key(const struct port_samples *ports,
					  const struct port_sample *ps)
{
	vec_for_each(other, ports)
		if (number_same(other->port, ps->port) &&
		    !strcmp(other->key, ps->key))
			return other;
	return NULL;
}

struct port_sample *port_samples_insert(struct port_samples *ports,
					const char *device, struct number port)
{
	const struct port_sample fresh = { .device = xstrdup(device),
					   .port = port };
	struct port_sample *ps = vec_push(ports);

	for (; ps > ports->at && port_sample_compare(ps - 1, &fresh) > 0; ps--)
		*ps = ps[-1];
	*ps = fresh;
	return ps;
}

void port_samples_remove(struct port_samples *ports, struct port_sample *ps)
{
	ports->len--;
	memmove(ps, ps + 1, (ports->at + ports->len - ps) * sizeof(*ps));
}

struct port_sample *port_samples_get_same(struct port_samples *ports,
					  const struct port_sample *ps)
{
	struct port_sample *same =
		port_samples_find(ports, ps->device, ps->port) ?:
			port_samples_insert(ports, ps->device, ps->port);

	port_sample_set_driver(same, ps->driver);
	return same;
}

void port_samples_free(struct port_samples *ports)
{
	vec_for_each(ps, ports)
		port_sample_free(ps);
	vec_free(ports);
}

static void classify_series(struct port_sample *ps, struct series *series)
{
	series->info = counter_info(ps->driver, series->name);
	if (series->info->role)
		*vec_push(&ps->of_traffic) = series - ps->series.at;
	if (grade_class(series->info->grade) == CLASS_CONGESTION)
		*vec_push(&ps->of_congestion) = series - ps->series.at;
}

void port_sample_set_driver(struct port_sample *ps, const struct driver *driver)
{
	if (ps->driver == driver)
		return;
	ps->driver = driver;
	ps->of_traffic.len = ps->of_congestion.len = 0;
	vec_for_each(series, &ps->series)
		classify_series(ps, series);
}

struct series *port_sample_add_series(struct port_sample *ps, const char *name)
{
	struct series *series = vec_push(&ps->series);

	series->name = xstrdup(name);
	classify_series(ps, series);
	return series;
}

struct series *port_sample_find_series(const struct port_sample *ps,
				       const char *name, size_t hint)
{
	if (hint < ps->series.len && !strcmp(ps->series.at[hint].name, name))
		return &ps->series.at[hint];
	vec_for_each(series, &ps->series)
		if (!strcmp(series->name, name))
			return series;
	return NULL;
}

struct series *port_sample_get_same(struct port_sample *in,
				    const struct port_sample *ps,
				    const struct series *series)
{
	return port_sample_find_series(in, series->name, series - ps->series.at) ?:
		       port_sample_add_series(in, series->name);
}

const struct series *port_sample_role(const struct port_sample *ps,
				      enum counter_role role)
{
	const struct series *best = NULL;

	/* An earlier row of the catalogue is the better source. */
	vec_for_each(index, &ps->of_traffic) {
		const struct series *series = &ps->series.at[*index];

		if (series->info->role == role && series->reading.known &&
		    (!best || series->info < best->info))
			best = series;
	}
	return best;
}

struct number port_sample_traffic(const struct port_sample *ps,
				  enum counter_role role)
{
	const struct series *series = port_sample_role(ps, role);
	uint64_t amount;

	if (!series || !series->delta.known ||
	    __builtin_mul_overflow(series->delta.value, series->info->scale,
				   &amount))
		return NUMBER_UNKNOWN;
	return number_of(amount);
}

double series_per_second(const struct port_sample *ps,
			 const struct series *series)
{
	if (!series || !series->delta.known || !series_span(ps, series))
		return NAN;
	return (double)series->delta.value * 1000 /
	       (double)series_span(ps, series);
}

struct number port_sample_errors(const struct port_sample *ps)
{
	struct number sum = NUMBER_UNKNOWN;

	vec_for_each(series, &ps->series)
		if (series_is_error(series) && series->delta.known)
			sum = number_of(
				add_capped(sum.value, series->delta.value));
	return sum;
}

bool port_sample_errors_at_least(const struct port_sample *ps)
{
	vec_for_each(series, &ps->series)
		if (series_is_error(series) && series_missed_some(series))
			return true;
	return false;
}

struct congestion port_sample_congestion(const struct port_sample *ps)
{
	struct congestion found = { NAN, NAN, NAN, NAN };

	vec_for_each(index, &ps->of_congestion) {
		const struct series *series = &ps->series.at[*index];
		enum counter_grade grade = series->info->grade;
		double rate = series_per_second(ps, series);

		if (isnan(rate))
			continue;
		if (grade == GRADE_PAUSE_US)
			found.paused = fmax(found.paused, fmin(rate / 1e6, 1));
		else if (grade == GRADE_ECN)
			found.marked =
				rate ? rate / series_per_second(
						      ps,
						      port_sample_role(
							      ps,
							      ROLE_RX_PACKETS)) :
				       0;
		else if (grade == GRADE_CNP)
			found.cnps = rate;
		else if (grade == GRADE_WAIT)
			found.waits = rate;
	}
	if (found.marked > 1)
		found.marked = 1;
	return found;
}

void port_sample_forget_minute(struct port_sample *ps)
{
	vec_for_each(series, &ps->series)
		series->minute = (struct rise){};
}

bool port_sample_has_carried(const struct port_sample *ps)
{
	vec_for_each(series, &ps->series)
		if (series->info->role != ROLE_NONE && series->reading.value)
			return true;
	return false;
}

void port_sample_free(struct port_sample *ps)
{
	vec_for_each(series, &ps->series)
		free(series->name);
	vec_free(&ps->series);
	vec_free(&ps->of_traffic);
	vec_free(&ps->of_congestion);
	vec_free(&ps->risen);
	vec_free(&ps->drops);
	free(ps->device);
	free(ps->key);
}

void sample_free(struct sample *sample)
{
	port_samples_free(&sample->ports);
	port_samples_free(&sample->absent);
	events_free(&sample->events);
	lasting_facts_free(&sample->facts);
	kernel_log_free(&sample->log);
	faults_free(&sample->faults);
	repairs_free(&sample->repairs);
}

bool sample_count_drops(struct drop_tally *tally, const struct sample *sample,
			const struct port_sample *ps)
{
	struct drop_tally before = *tally;

	for_each_risen(series, ps)
		if (series->delta.value)
			drop_tally_add(
				tally, series->info,
				(struct rise){ .kind = RISE_EXACT,
					       .amount = series->delta.value });
	if (tally->by_device != before.by_device ||
	    tally->by_netdev != before.by_netdev)
		return true;
	/* Only an event tells of a drop in a gap, or of one that the PHY counted. */
	vec_for_each(event, &sample->events) {
		if (strcmp(event->code, EVENT_LINK_FLAP) || event->member ||
		    !text_equal(event->device, ps->device) ||
		    !number_same(event->port, ps->port))
			continue;
		tally->by_device = add_capped(tally->by_device, 1);
		tally->by_netdev = add_capped(tally->by_netdev, 1);
		return true;
	}
	return false;
}
