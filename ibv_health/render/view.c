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

bool view_has_row(const struct view *view, const struct row *row)
{
	return selection_has(view->selection, row->device, row->port);
}

static int compare_naturally(const void *a, const void *b)
{
	const struct row *x = *(const struct row *const *)a;
	const struct row *y = *(const struct row *const *)b;

	return strverscmp(x->device, y->device) ?: row_compare(x, y);
}

struct row_list view_rows(const struct view *view, const struct rows *rows)
{
	struct row_list list = {};

	vec_for_each(row, rows)
		if (view_has_row(view, row))
			*vec_push(&list) = row;
	vec_sort(&list, compare_naturally);
	return list;
}

enum port_role view_role(const struct view *view, const struct row *row)
{
	const struct device *device =
		view->host ? host_find_device(view->host, row->device) : NULL;
	const struct port *port =
		device && row->port.known ?
			device_find_port(device, row->port.value) :
			NULL;

	return port ? port_role(port) : PORT_NETWORK;
}

bool view_is_idle_vf(const struct view *view, const struct sample *sample,
		     const struct row *row)
{
	/* The first reading ends no interval, and so has no deltas to miss. */
	bool still = !sample->elapsed_ms ||
		     !number_is(row->link.state, IBV_PORT_ACTIVE) ||
		     (number_is(row_traffic(row, ROLE_RX_PACKETS), 0) &&
		      number_is(row_traffic(row, ROLE_TX_PACKETS), 0));

	vec_for_each(series, &row->series)
		if (series->info->role || series_is_error(series))
			still &= !series->delta.value && !series->saturated;
	return still && row->link.state.known &&
	       view_role(view, row) == PORT_VIRTUAL;
}

bool row_has_counter(const struct row *row, const char *glob)
{
	vec_for_each(series, &row->series)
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

int view_place_width(const struct view *view, const struct rows *rows,
		     int least)
{
	vec_for_each(row, rows) {
		char *place = view_place(row->device, row->port);

		if (view_has_row(view, row) && (int)strlen(place) > least)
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

double row_gbps(const struct row *row, enum counter_role role)
{
	const struct series *series = row_role(row, role);

	return series ? series_per_second(row, series) * series->info->scale *
				8 / 1e9 :
			NAN;
}

bool row_counts_netdev(const struct row *row)
{
	const struct series *bytes = row_role(row, ROLE_RX_BYTES);

	return bytes && text_after(bytes->name, "netdev_");
}

const char *view_traffic_into(char *buf, const struct row *row,
			      enum counter_role role)
{
	double gbps;

	if (role == ROLE_RX_PACKETS || role == ROLE_TX_PACKETS)
		return view_amount_into(
			buf, series_per_second(row, row_role(row, role)));
	gbps = row_gbps(row, role);
	if (isnan(gbps))
		return "-";
	snprintf(buf, VIEW_SIZE, "%s%.3f", row_counts_netdev(row) ? "~" : "",
		 gbps);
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

const char *view_rate_into(char *buf, const struct row *row)
{
	if (!row->link.rate_mbps.known)
		return "-";
	return format_gbps_into(buf, row->link.rate_mbps.value);
}
