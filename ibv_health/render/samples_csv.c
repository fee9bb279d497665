// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Samples as CSV: a row for each port, each chosen counter, or each event. */
#include <inttypes.h>

#include "model/names.h"
#include "render/csv.h"
#include "render/samples.h"

static void put_start(FILE *out, const struct sample *sample,
		      const struct row *row, uint64_t span_ms)
{
	uint64_t span = span_ms ?: sample->elapsed_ms;

	fprintf(out, "%s,%" PRIu64 ".%03" PRIu64 ",", view_utc(sample->time_ms),
		span / 1000, span % 1000);
	csv_text(out, row->device, ',');
	csv_number(out, row->port, ',');
}

/* at_least says whether the count is only a lower bound. */
static void put_end(FILE *out, const struct sample *sample, struct number count,
		    bool at_least)
{
	csv_text(out, sample->host, ',');
	csv_number(out, count.known ? number_of(at_least) : count, '\n');
}

/* Those of the whole device or host go with each of its ports. */
static char *event_codes(const struct sample *sample, const struct row *row)
{
	struct strbuf codes;
	FILE *out = strbuf_open(&codes);

	vec_for_each(event, &sample->events)
		if (!event->device || (!strcmp(event->device, row->device) &&
				       (!event->port.known ||
					number_same(event->port, row->port))))
			fprintf(out, "%s%s", ftell(out) ? " " : "",
				event->code);
	return strbuf_close(&codes);
}

static void put_port(FILE *out, const struct sample *sample,
		     const struct row *row)
{
	char *codes = event_codes(sample, row);

	put_start(out, sample, row, row->span_ms);
	csv_text(out, state_name(row->link.state), ',');
	csv_text(out, phys_state_name(row->link.phys_state), ',');
	csv_number(out, row->link.rate_mbps, ',');
	for (enum counter_role role = ROLE_RX_BYTES; role <= ROLE_TX_PACKETS;
	     role++)
		csv_number(out, row_traffic(row, role), ',');
	if (row_role(row, ROLE_RX_BYTES))
		fputs(row_counts_netdev(row) ? "netdev" : "port", out);
	fputc(',', out);
	csv_number(out, row_errors(row), ',');
	csv_text(out, codes, ',');
	put_end(out, sample, row_errors(row), row_errors_at_least(row));
	free(codes);
}

static void put_counters(FILE *out, const struct view *view,
			 const struct sample *sample, const struct row *row)
{
	vec_for_each(series, &row->series) {
		if (!view_has_counter(view, series->name))
			continue;
		put_start(out, sample, row, series_span(row, series));
		csv_text(out, series->name, ',');
		csv_number(out, series->delta, ',');
		csv_number(out, series->reading, ',');
		put_end(out, sample, series->delta, series->at_least);
	}
}

static void put_event(FILE *out, const struct sample *sample,
		      const struct event *event)
{
	fprintf(out, "%s,", view_utc(event->time_ms));
	csv_text(out, event->device, ',');
	csv_number(out, event->port, ',');
	csv_text(out, event->code, ',');
	csv_text(out, event->counter, ',');
	csv_text(out, event->message, ',');
	csv_text(out, sample->host, '\n');
}

static const char *header(const struct samples_printer *printer)
{
	if (printer->events_only)
		return "time,device,port,code,counter,message,host\n";
	if (printer->view->counters.len)
		return "time,elapsed_s,device,port,counter,delta,reading,host,at_least\n";
	return "time,elapsed_s,device,port,state,phys_state,rate_mbps,rx_bytes,tx_bytes,rx_packets,tx_packets,bytes_source,errors,events,host,at_least\n";
}

void samples_print_csv(struct samples_printer *printer,
		       const struct sample *sample)
{
	const struct view *view = printer->view;
	struct row_list rows;

	if (!printer->has_header)
		fputs(header(printer), printer->out);
	printer->has_header = true;
	if (printer->events_only) {
		vec_for_each(event, &sample->events)
			if (view_has_event(view, event))
				put_event(printer->out, sample, event);
		return;
	}
	rows = view_rows(view, &sample->rows);
	vec_for_each(row, &rows) {
		if (view->counters.len)
			put_counters(printer->out, view, sample, *row);
		else if (row_has_traffic(*row) || row_errors(*row).value)
			put_port(printer->out, sample, *row);
	}
	vec_free(&rows);
}
