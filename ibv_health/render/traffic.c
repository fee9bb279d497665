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

static void put_errors(FILE *out, const struct row *row)
{
	bool known = false, exact = true;
	uint64_t sum = 0;

	vec_for_each(series, &row->series) {
		if (!counts_errors(series))
			continue;
		known |= series->rise.kind != RISE_UNKNOWN;
		exact &= series->rise.kind == RISE_EXACT;
		sum = add_capped(sum, series->rise.amount);
	}
	put_amount(out, "errors", known, exact, sum);
	vec_for_each(series, &row->series)
		if (known && counts_errors(series) &&
		    (series->rise.amount || series->rise.kind != RISE_EXACT))
			put_rise(out, series->name, series);
}

static void put_row(FILE *out, const struct row *row)
{
	char *place = view_place(row->device, row->port);
	uint64_t span_ms = 0;

	vec_for_each(series, &row->series)
		span_ms = MAX(span_ms, series->span_ms);
	fprintf(out, "TRAFFIC %s", place);
	put_amount(out, "ms", span_ms, true, span_ms);
	for (enum counter_role role = ROLE_RX_BYTES;
	     row_has_traffic(row) && role <= ROLE_TX_PACKETS; role++)
		put_rise(out, role_keys[role], row_role(row, role));
	if (row_counts_netdev(row))
		fputs(" bytes_source=netdev", out);
	put_errors(out, row);
	fputc('\n', out);
	free(place);
}

/* A VF, or a device's own counters, get a line only if there is something to tell. */
static bool has_line(const struct view *view, const struct row *row)
{
	if (row->port.known && view_role(view, row) == PORT_NETWORK)
		return true;
	vec_for_each(series, &row->series)
		if (series->rise.amount &&
		    (series->info->role || series_is_error(series)))
			return true;
	return false;
}

void traffic_print(FILE *out, const struct view *view,
		   const struct sample *sample)
{
	struct row_list rows = view_rows(view, &sample->rows);
	struct row_list absent = view_rows(view, &sample->absent);

	vec_for_each(row, &rows)
		if (has_line(view, *row))
			put_row(out, *row);
	vec_for_each(row, &absent)
		if ((*row)->permanent)
			put_row(out, &(struct row){ .device = (*row)->device,
						    .port = (*row)->port });
	vec_free(&rows);
	vec_free(&absent);
}
