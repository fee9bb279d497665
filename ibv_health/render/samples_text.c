// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Samples as lines in the manner of sar, and the choice among the forms. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "render/samples.h"

/* Shorter intervals need milliseconds to be told apart. */
#define FINE_BELOW_MS 900

static void put_host(const struct samples_printer *printer, const char *host)
{
	char *name = printer->host_width ? text_printable(host) : NULL;

	if (name)
		fprintf(printer->out, "%-*s  ", printer->host_width, name);
	free(name);
}

/* A sum of days bears the date on which it begins. Its end is the next day, in most zones. */
static void put_time(const struct samples_printer *printer, uint64_t time_ms,
		     bool is_sum)
{
	const char *text = view_local(time_ms, VIEW_DATE_TIME, printer->fine);
	uint64_t step_ms = printer->step_ms;
	const char *day =
		is_sum && step_ms && !(step_ms % DAY_MS) ?
			format_path("%.10s UTC",
				    view_utc(minus_capped(time_ms, 1) /
					     step_ms * step_ms)) :
			text;

	fprintf(printer->out, "%-*s  ", (int)strlen(text), day);
}

static void put_start(const struct samples_printer *printer, uint64_t time_ms,
		      bool is_sum, const char *device, struct number port)
{
	char *place = view_place(device, port);

	put_time(printer, time_ms, is_sum);
	put_host(printer, printer->host ?: "-");
	fprintf(printer->out, "%-*s  ", printer->place_width,
		*place ? place : "-");
	free(place);
}

static void put_traffic(FILE *out, const char *state, const char *rate,
			const char *const traffic[5])
{
	fprintf(out, "%-13s %4s %8s %8s %8s %8s %*s  ", state, rate, traffic[0],
		traffic[1], traffic[2], traffic[3], VIEW_CONGESTION_WIDTH,
		traffic[4]);
}

static void put_header(struct samples_printer *printer)
{
	static const char *const traffic[] = { "RX_Gb/s", "TX_Gb/s", "RX_pkt/s",
					       "TX_pkt/s", "CONGESTION" };
	FILE *out = printer->out;

	fprintf(out, "%-*s  ",
		(int)strlen(view_local(0, VIEW_DATE_TIME, printer->fine)),
		"TIME");
	put_host(printer, "HOST");
	fprintf(out, "%-*s  ", printer->place_width, "PORT");
	if (printer->events_only) {
		fprintf(out, "%-17s  %s\n", "EVENT", "DETAIL");
	} else if (printer->view->counters.len) {
		fprintf(out, "%-31s %14s %10s %20s\n", "COUNTER", "DELTA",
			"PER_SECOND", "READING");
	} else {
		put_traffic(out, "STATE", "RATE", traffic);
		fputs("ERRORS\n", out);
	}
	printer->has_header = true;
}

static void put_errors(FILE *out, const struct port_sample *ps)
{
	const char *space = "";

	vec_for_each(series, &ps->series) {
		if (!series_is_error(series) ||
		    (!series->delta.value && !series->saturated))
			continue;
		fputs(space, out);
		text_print(out, series->name);
		if (series->delta.value)
			fprintf(out, "%s%" PRIu64,
				series->at_least ? ">=" : "+",
				series->delta.value);
		else
			fputs("=saturated", out);
		space = " ";
	}
	if (!*space)
		fputs(port_sample_errors(ps).known ? "0" : "-", out);
}

static void put_summary(struct samples_printer *printer, uint64_t time_ms,
			const struct port_sample *ps)
{
	const char *const traffic[] = { view_traffic(ps, ROLE_RX_BYTES),
					view_traffic(ps, ROLE_TX_BYTES),
					view_traffic(ps, ROLE_RX_PACKETS),
					view_traffic(ps, ROLE_TX_PACKETS),
					view_congestion(
						port_sample_congestion(ps)) };
	char state[LINK_NAME_SIZE];

	if (!port_sample_has_traffic(ps) && !port_sample_errors(ps).value)
		return;
	put_start(printer, time_ms, true, ps->device, ps->port);
	put_traffic(printer->out,
		    ps->port.known ? link_name(state, &ps->link) : "-",
		    view_rate(ps), traffic);
	put_errors(printer->out, ps);
	fputc('\n', printer->out);
}

static void put_number(FILE *out, int width, struct number number,
		       const char *unknown)
{
	if (number.known)
		fprintf(out, " %*" PRIu64, width, number.value);
	else
		fprintf(out, " %*s", width, unknown);
}

static void put_counters(struct samples_printer *printer, uint64_t time_ms,
			 const struct port_sample *ps)
{
	vec_for_each(series, &ps->series) {
		char *name;

		if (!view_has_counter(printer->view, series->name))
			continue;
		name = text_printable(series->name);
		put_start(printer, time_ms, true, ps->device, ps->port);
		fprintf(printer->out, "%-31s", name);
		if (series->at_least && series->delta.known)
			fprintf(printer->out, " %14s",
				format_path(">=%" PRIu64, series->delta.value));
		else
			put_number(printer->out, 14, series->delta,
				   series->saturated ? "saturated" : "-");
		fprintf(printer->out, " %10s",
			view_amount(series_per_second(ps, series)));
		put_number(printer->out, 20, series->reading, "-");
		fputc('\n', printer->out);
		free(name);
	}
}

static void put_event(struct samples_printer *printer,
		      const struct event *event)
{
	char *code = text_printable(event->code);

	if (!printer->has_header)
		put_header(printer);
	put_start(printer, event->time_ms, false, event->device, event->port);
	fprintf(printer->out,
		printer->events_only ? "%-17s  " : "** %s: ", code);
	text_print(printer->out, event->message);
	fputc('\n', printer->out);
	free(code);
}

static void explain_netdev(struct samples_printer *printer,
			   const struct port_sample *ps)
{
	if (printer->explained_netdev || !port_sample_counts_netdev(ps))
		return;
	fputs("# ~ marks bytes that the netdev counted, RDMA or not\n",
	      printer->out);
	printer->explained_netdev = true;
}

static void put_ports(struct samples_printer *printer,
		      const struct sample *sample)
{
	const struct view *view = printer->view;
	struct port_sample_list ports = view_ports(view, &sample->ports);
	size_t idle = 0;

	vec_for_each(ps, &ports) {
		if (view->counters.len) {
			put_counters(printer, sample->time_ms, *ps);
		} else if (view_is_idle_vf(view, sample, *ps)) {
			idle++;
		} else {
			explain_netdev(printer, *ps);
			put_summary(printer, sample->time_ms, *ps);
		}
	}
	if (idle) {
		put_start(printer, sample->time_ms, true, NULL, NUMBER_UNKNOWN);
		fprintf(printer->out, "%zu idle VF%s\n", idle, plural(idle));
	}
	vec_free(&ports);
}

size_t samples_text_lines(const struct view *view, const struct sample *sample)
{
	size_t lines = 0;

	vec_for_each(ps, &sample->ports) {
		if (!view_has_port(view, ps))
			continue;
		if (!view->counters.len)
			lines += port_sample_has_traffic(ps) &&
				 !view_is_idle_vf(view, sample, ps);
		else
			vec_for_each(series, &ps->series)
				lines += view_has_counter(view, series->name);
	}
	return lines;
}

void samples_print_text(struct samples_printer *printer,
			const struct sample *sample)
{
	const struct view *view = printer->view;

	printer->host = sample->host;
	if (!printer->has_header) {
		printer->fine = sample->elapsed_ms < FINE_BELOW_MS;
		printer->place_width =
			view_place_width(view, &sample->ports, 8);
		if (!printer->events_only)
			put_header(printer);
	}
	vec_for_each(event, &sample->events)
		if (view_has_event(view, event))
			put_event(printer, event);
	if (!printer->events_only)
		put_ports(printer, sample);
}

void samples_print(struct samples_printer *printer, const struct sample *sample)
{
	if (printer->form == SAMPLES_JSON)
		samples_print_json(printer, sample);
	else if (printer->form == SAMPLES_CSV)
		samples_print_csv(printer, sample);
	else
		samples_print_text(printer, sample);
}

void samples_finish(struct samples_printer *printer)
{
	if (printer->form == SAMPLES_CSV)
		samples_print_csv(printer, &(struct sample){});
}
