// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Samples as CSV: a row for each port, each chosen counter, or each event. */
#include <inttypes.h>

#include "model/names.h"
#include "render/csv.h"
#include "render/samples.h"

static void put_start(FILE *out, const struct sample *sample,
		      const struct port_sample *ps, uint64_t span_ms)
{
	uint64_t span = span_ms ?: sample->elapsed_ms;

	fprintf(out, "%s,%" PRIu64 ".%03" PRIu64 ",", view_utc(sample->time_ms),
		span / 1000, span % 1000);
	csv_text(out, ps->device, ',');
	csv_number(out, ps->port, ',');
}

/* at_least says whether the count is only a lower bound. */
static void put_end(FILE *out, const struct sample *sample, struct number count,
		    bool at_least)
{
	csv_text(out, sample->host, ',');
	csv_number(out, count.known ? number_of(at_least) : count, '\n');
}

/* Those of the whole device or host go with each of its ports. */
static char *event_codes(const struct sample *sample,
			 const struct port_sample *ps)
{
	struct strbuf codes;
	FILE *out = strbuf_open(&codes);

	vec_for_each(event, &sample->events)
		if (!event->device || (!strcmp(event->device, ps->device) &&
				       (!event->port.known ||
					number_same(event->port, ps->port))))
			fprintf(out, "%s%s", ftell(out) ? " " : "",
				event->code);
	return strbuf_close(&codes);
}

static void put_port(FILE *out, const struct sample *sample,
		     const struct port_sample *ps)
{
	char *codes = event_codes(sample, ps);

	put_start(out, sample, ps, ps->span_ms);
	csv_text(out, state_name(ps->link.state), ',');
	csv_text(out, phys_state_name(ps->link.phys_state), ',');
	csv_number(out, ps->link.rate_mbps, ',');
	for (enum counter_role role = ROLE_RX_BYTES; role <= ROLE_TX_PACKETS;
	     role++)
		csv_number(out, port_sample_traffic(ps, role), ',');
	if (port_sample_role(ps, ROLE_RX_BYTES))
		fputs(port_sample_counts_netdev(ps) ? "netdev" : "port", out);
	fputc(',', out);
	csv_number(out, port_sample_errors(ps), ',');
	csv_text(out, codes, ',');
	put_end(out, sample, port_sample_errors(ps),
		port_sample_errors_at_least(ps));
	free(codes);
}

static void put_counters(FILE *out, const struct view *view,
			 const struct sample *sample,
			 const struct port_sample *ps)
{
	vec_for_each(series, &ps->series) {
		if (!view_has_counter(view, series->name))
			continue;
		put_start(out, sample, ps, series_span(ps, series));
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
	struct port_sample_list ports;

	if (!printer->has_header)
		fputs(header(printer), printer->out);
	printer->has_header = true;
	if (printer->events_only) {
		vec_for_each(event, &sample->events)
			if (view_has_event(view, event))
				put_event(printer->out, sample, event);
		return;
	}
	ports = view_ports(view, &sample->ports);
	vec_for_each(ps, &ports) {
		if (view->counters.len)
			put_counters(printer->out, view, sample, *ps);
		else if (port_sample_has_traffic(*ps) ||
			 port_sample_errors(*ps).value)
			put_port(printer->out, sample, *ps);
	}
	vec_free(&ports);
}
