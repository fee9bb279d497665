// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which part of a sample is shown, and the words that all its forms share. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "base/parse.h"
#include "base/text.h"
#include "render/view.h"

bool view_has_port(const struct view *view, const struct port_sample *ps)
{
	return selection_has(view->selection, ps->device, ps->port);
}

static int compare_naturally(const void *a, const void *b)
{
	const struct port_sample *x = *(const struct port_sample *const *)a;
	const struct port_sample *y = *(const struct port_sample *const *)b;

	return strverscmp(x->device, y->device) ?: port_sample_compare(x, y);
}

struct port_sample_list view_ports(const struct view *view,
				   const struct port_samples *ports)
{
	struct port_sample_list list = {};

	vec_for_each(ps, ports)
		if (view_has_port(view, ps))
			*vec_push(&list) = ps;
	vec_sort(&list, compare_naturally);
	return list;
}

enum port_role view_role(const struct view *view, const struct port_sample *ps)
{
	const struct device *device =
		view->host ? host_find_device(view->host, ps->device) : NULL;
	const struct port *port =
		device && ps->port.known ?
			device_find_port(device, ps->port.value) :
			NULL;

	return port ? port_role(port) : PORT_NETWORK;
}

bool view_is_idle_vf(const struct view *view, const struct sample *sample,
		     const struct port_sample *ps)
{
	/* The first reading ends no interval, and so has no deltas to miss. */
	bool still = !sample->elapsed_ms ||
		     !number_is(ps->link.state, IBV_PORT_ACTIVE) ||
		     (number_is(port_sample_traffic(ps, ROLE_RX_PACKETS), 0) &&
		      number_is(port_sample_traffic(ps, ROLE_TX_PACKETS), 0));

	vec_for_each(series, &ps->series)
		if (series->info->role || series_is_error(series))
			still &= !series->delta.value && !series->saturated;
	return still && ps->link.state.known &&
	       view_role(view, ps) == PORT_VIRTUAL;
}

bool port_sample_has_counter(const struct port_sample *ps, const char *glob)
{
	vec_for_each(series, &ps->series)
		if (!fnmatch(glob, series->name, 0))
			return true;
	return false;
}

bool view_has_counter(const struct view *view, const char *name)
{
	vec_for_each(glob, &view->counters)
		if (!fnmatch(*glob, name, 0))
			return true;
	return !view->counters.len;
}

bool view_has_event(const struct view *view, const struct event *event)
{
	return (!event->device ||
		selection_has(view->selection, event->device, event->port)) &&
	       (!event->counter || view_has_counter(view, event->counter));
}

char *view_place(const char *device, struct number port)
{
	char *name = text_printable(device ?: ""), *place;

	if (!port.known)
		return name;
	place = xasprintf("%s/%" PRIu64, name, port.value);
	free(name);
	return place;
}

int view_place_width(const struct view *view, const struct port_samples *ports,
		     int least)
{
	vec_for_each(ps, ports) {
		char *place = view_place(ps->device, ps->port);

		if (view_has_port(view, ps) && (int)strlen(place) > least)
			least = (int)strlen(place);
		free(place);
	}
	return least;
}

static bool is_in_number(char c)
{
	return isdigit((unsigned char)c) || c == '.';
}

size_t view_whole_numbers(const char *text, size_t len)
{
	/* A letter there is its unit, as in 3.40k. */
	if (is_in_number(text[len]) || isalpha((unsigned char)text[len]))
		while (len && is_in_number(text[len - 1]))
			len--;
	return len;
}

static size_t put_time(char *buf, const struct tm *tm, const char *format,
		       struct number ms)
{
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
	size_t len =
		tm ? strftime(buf, VIEW_SIZE - sizeof(".000Z"), format, tm) : 0;
#pragma GCC diagnostic pop

	if (ms.known)
		len += sprintf(buf + len, ".%03" PRIu64, ms.value % 1000);
	return len;
}

const char *view_utc_into(char *buf, uint64_t ms)
{
	time_t seconds = (time_t)(ms / 1000);
	struct tm tm;

	buf[put_time(buf, gmtime_r(&seconds, &tm), "%Y-%m-%dT%H:%M:%S",
		     number_of(ms))] = 'Z';
	return buf;
}

const char *view_local_into(char *buf, uint64_t ms, const char *format,
			    bool fine)
{
	time_t seconds = (time_t)(ms / 1000);
	struct tm tm;

	put_time(buf, localtime_r(&seconds, &tm), format,
		 fine ? number_of(ms) : NUMBER_UNKNOWN);
	return buf;
}

const char *view_amount_into(char *buf, double value)
{
	const char *prefix = "kMGTPE";

	if (isnan(value))
		return "-";
	if (value < 999.5) {
		snprintf(buf, VIEW_SIZE, "%.3g", value);
		return buf;
	}
	for (value /= 1000; value >= 999.5 && prefix[1]; prefix++)
		value /= 1000;
	snprintf(buf, VIEW_SIZE, "%.*f%c", (value < 9.995) + (value < 99.95),
		 value, *prefix);
	return buf;
}

double port_sample_gbps(const struct port_sample *ps, enum counter_role role)
{
	const struct series *series = port_sample_role(ps, role);

	return series ? series_per_second(ps, series) * series->info->scale *
				8 / 1e9 :
			NAN;
}

bool port_sample_counts_netdev(const struct port_sample *ps)
{
	const struct series *bytes = port_sample_role(ps, ROLE_RX_BYTES);

	return bytes && text_after(bytes->name, "netdev_");
}

const char *view_traffic_into(char *buf, const struct port_sample *ps,
			      enum counter_role role)
{
	double gbps;

	if (role == ROLE_RX_PACKETS || role == ROLE_TX_PACKETS)
		return view_amount_into(
			buf, series_per_second(ps, port_sample_role(ps, role)));
	gbps = port_sample_gbps(ps, role);
	if (isnan(gbps))
		return "-";
	snprintf(buf, VIEW_SIZE, "%s%.3f",
		 port_sample_counts_netdev(ps) ? "~" : "", gbps);
	return buf;
}

const char *view_congestion_into(char *buf, struct congestion c)
{
	if (fmax(c.paused, c.marked) >= 0.005)
		snprintf(buf, VIEW_SIZE, "%s=%.0f%%",
			 c.marked > fmax(c.paused, 0) ? "ecn" : "pause",
			 100 * fmax(c.paused, c.marked));
	else if (c.cnps > 0 || c.waits > 0)
		snprintf(buf, VIEW_SIZE, "%s=%s", c.cnps > 0 ? "cnp" : "wait",
			 view_amount(c.cnps > 0 ? c.cnps : c.waits));
	else
		return isnan(fmax(fmax(c.paused, c.marked),
				  fmax(c.cnps, c.waits))) ?
			       "-" :
			       "0";
	return buf;
}

const char *view_rate_into(char *buf, const struct port_sample *ps)
{
	if (!ps->link.rate_mbps.known)
		return "-";
	return format_gbps_into(buf, ps->link.rate_mbps.value);
}
