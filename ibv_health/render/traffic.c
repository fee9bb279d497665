// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What each port carried and lost since its last reading, as lines for a log. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "render/traffic.h"

static const char *const role_keys[] = {
	[ROLE_RX_BYTES] = "rx_bytes",
	[ROLE_TX_BYTES] = "tx_bytes",
	[ROLE_RX_PACKETS] = "rx_packets",
	[ROLE_TX_PACKETS] = "tx_packets",
};

/* " key=12", " key>=12" or " key=?" */
static void put_amount(FILE *out, const char *key, bool known, bool exact,
		       uint64_t amount)
{
	fputc(' ', out);
	text_print(out, key);
	if (known)
		fprintf(out, "%s%" PRIu64, exact ? "=" : ">=", amount);
	else
		fputs("=?", out);
}

static void put_rise(FILE *out, const char *key, const struct series *series)
{
	struct rise rise = series ? series->rise : (struct rise){};
	uint64_t amount = 0;
	bool known = rise.kind &&
		     !__builtin_mul_overflow(rise.amount, series->info->scale,
					     &amount);

	put_amount(out, key, known, rise.kind == RISE_EXACT, amount);
}

/* One that has never been readable is no gap in the sum. */
static bool counts_errors(const struct series *series)
{
	return series_is_error(series) && series->info->unit != UNIT_GAUGE &&
	       series->reading.known;
}

static void put_errors(FILE *out, const struct port_sample *ps)
{
	bool known = false, exact = true;
	uint64_t sum = 0;

	vec_for_each(series, &ps->series) {
		if (!counts_errors(series))
			continue;
		known |= series->rise.kind != RISE_UNKNOWN;
		exact &= series->rise.kind == RISE_EXACT;
		sum = add_capped(sum, series->rise.amount);
	}
	put_amount(out, "errors", known, exact, sum);
	vec_for_each(series, &ps->series)
		if (known && counts_errors(series) &&
		    (series->rise.amount || series->rise.kind != RISE_EXACT))
			put_rise(out, series->name, series);
}

static void put_port(FILE *out, const struct port_sample *ps)
{
	char *place = view_place(ps->device, ps->port);
	uint64_t span_ms = 0;

	vec_for_each(series, &ps->series)
		span_ms = MAX(span_ms, series->span_ms);
	fprintf(out, "TRAFFIC %s", place);
	put_amount(out, "ms", span_ms, true, span_ms);
	for (enum counter_role role = ROLE_RX_BYTES;
	     port_sample_has_traffic(ps) && role <= ROLE_TX_PACKETS; role++)
		put_rise(out, role_keys[role], port_sample_role(ps, role));
	if (port_sample_counts_netdev(ps))
		fputs(" bytes_source=netdev", out);
	put_errors(out, ps);
	fputc('\n', out);
	free(place);
}

/* A VF, or a device's own counters, get a line only if there is something to tell. */
static bool has_line(const struct view *view, const struct port_sample *ps)
{
	if (ps->port.known && view_role(view, ps) == PORT_NETWORK)
		return true;
	vec_for_each(series, &ps->series)
		if (series->rise.amount &&
		    (series->info->role || series_is_error(series)))
			return true;
	return false;
}

void traffic_print(FILE *out, const struct view *view,
		   const struct sample *sample)
{
	struct port_sample_list ports = view_ports(view, &sample->ports);
	struct port_sample_list absent = view_ports(view, &sample->absent);

	vec_for_each(ps, &ports)
		if (has_line(view, *ps))
			put_port(out, *ps);
	vec_for_each(ps, &absent)
		if ((*ps)->permanent)
			put_port(out,
				 &(struct port_sample){ .device = (*ps)->device,
							.port = (*ps)->port });
	vec_free(&ports);
	vec_free(&absent);
}
