// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Prometheus's text format. */
#include "base/parse.h"
#include "base/text.h"
#include "model/names.h"
#include "render/prometheus.h"
#include "source/table.h"

#define PREFIX "ibv_health_"

void prometheus_family(FILE *out, const char *name, const char *type,
		       const char *help)
{
	fprintf(out, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name,
		help, name, type);
}

/* With fputs() and text_printable() alone, record --textfile takes a tenth more CPU. */
static void put(FILE *out, const char *text)
{
	while (*text)
		putc_unlocked(*text++, out);
}

static bool needs_no_escape(const char *value)
{
	while (*value >= ' ' && *value <= '~' && *value != '"' &&
	       *value != '\\')
		value++;
	return !*value;
}

static void put_label_value(FILE *out, const char *value)
{
	char *safe;

	if (needs_no_escape(value)) {
		put(out, value);
		return;
	}
	safe = text_printable(value);
	for (const char *c = safe; *c; c++) {
		if (*c == '"' || *c == '\\')
			fputc('\\', out);
		fputc(*c, out);
	}
	free(safe);
}

void prometheus_series(FILE *out, const char *name, ...)
{
	const char *label;
	bool labelled = false;
	va_list ap;

	put(out, PREFIX);
	put(out, name);
	va_start(ap, name);
	while ((label = va_arg(ap, const char *))) {
		const char *value = va_arg(ap, const char *);

		if (!value || !*value)
			continue;
		put(out, labelled ? "," : "{");
		put(out, label);
		put(out, "=\"");
		put_label_value(out, value);
		put(out, "\"");
		labelled = true;
	}
	va_end(ap);
	put(out, labelled ? "} " : " ");
}

static const char *port_label(char buf[FORMAT_SIZE], struct number port)
{
	return port.known ? format_u64_into(buf, port.value) : NULL;
}

static void put_sample(FILE *out, const char *name, const struct device *device,
		       const struct port *port, const char *label,
		       const char *value, struct number number,
		       unsigned int scale)
{
	char num[FORMAT_SIZE];
	uint64_t scaled;

	if (!number.known)
		return;
	prometheus_series(out, name, "device", device->name, "port",
			  port ? port_label(num, number_of(port->num)) : NULL,
			  label, value, NULL);
	if (__builtin_mul_overflow(number.value, scale, &scaled))
		fprintf(out, "%.0f", (double)number.value * scale);
	else
		put(out, format_u64(scaled));
	put(out, "\n");
}

static struct number is_up(const struct port *port)
{
	return port->state.known && port->phys_state.known ?
		       number_of(port_is_up(port)) :
		       NUMBER_UNKNOWN;
}

static const struct traffic_metric {
	const char *name, *help;
	enum counter_role role;
} traffic_metrics[] = {
	{ "port_received_bytes_total", "Bytes received; on rxe, by its netdev.",
	  ROLE_RX_BYTES },
	{ "port_transmitted_bytes_total", "Bytes sent; on rxe, by its netdev.",
	  ROLE_TX_BYTES },
	{ "port_received_packets_total", "Packets received.", ROLE_RX_PACKETS },
	{ "port_transmitted_packets_total", "Packets sent.", ROLE_TX_PACKETS },
};

enum counter_family {
	ERRORS,
	EVENTS,
	PACKETS,
	BYTES,
	LEVELS,
	SATURATED
};

/* Every counter is in one of these; the device's own have no port label. */
static const struct counter_metric {
	const char *name, *type, *help;
} counter_metrics[] = {
	[ERRORS] = { "errors_total", "counter",
		     "A counter of errors, losses or link drops." },
	[EVENTS] = { "events_total", "counter",
		     "Any other counter of the driver." },
	[PACKETS] = { "packets_total", "counter", "A counter of packets." },
	[BYTES] = { "bytes_total", "counter", "A counter of data, in bytes." },
	[LEVELS] = { "level", "gauge", "A driver value that may fall." },
	[SATURATED] = { "saturated", "gauge",
			"1 for a counter that has stopped at its maximum." },
};

static enum counter_family family_of(const struct counter_info *info)
{
	static const enum counter_family by_unit[] = {
		[UNIT_EVENTS] = EVENTS,
		[UNIT_PACKETS] = PACKETS,
		[UNIT_BYTES] = BYTES,
		[UNIT_GAUGE] = LEVELS,
	};

	return counter_is_error(info) ? ERRORS : by_unit[info->unit];
}

static const struct port_sample *
port_sample_of(const struct port_samples *ports, const struct device *device,
	       const struct port *port)
{
	return ports ? port_samples_find(ports, device->name,
					 port ? number_of(port->num) :
						NUMBER_UNKNOWN) :
		       NULL;
}

static struct number total_of(const struct port_sample *ps,
			      const struct counters *counters,
			      const struct counter *counter)
{
	const struct series *series =
		ps ? port_sample_find_series(ps, counter->name,
					     counter - counters->at) :
		     NULL;

	return series && counter->reading.known ? number_of(series->total) :
						  counter->reading;
}

/* A metric's samples must stand together, and one without any has no heading. */
struct family_printer {
	FILE *out;
	const struct port_samples *ports;
	enum counter_family family;
	bool begun;
};

static void put_counters(struct family_printer *printer,
			 const struct device *device, const struct port *port)
{
	const struct counter_metric *metric = &counter_metrics[printer->family];
	const struct counters *counters =
		port ? &port->counters : &device->counters;
	const struct port_sample *ps =
		port_sample_of(printer->ports, device, port);
	bool saturated = printer->family == SATURATED;

	vec_for_each(counter, counters) {
		if (!counter->reading.known ||
		    (saturated ? !counter->saturated :
				 family_of(counter->info) != printer->family))
			continue;
		if (!printer->begun)
			prometheus_family(printer->out, metric->name,
					  metric->type, metric->help);
		printer->begun = true;
		put_sample(printer->out, metric->name, device, port, "counter",
			   counter->name,
			   saturated ? number_of(1) :
				       total_of(ps, counters, counter),
			   saturated ? 1 : counter->info->scale);
	}
}

static void print_counters(FILE *out, const struct host *host,
			   const struct port_samples *ports)
{
	for (enum counter_family family = 0;
	     family < ARRAY_SIZE(counter_metrics); family++) {
		struct family_printer printer = { out, ports, family, false };

		vec_for_each(device, &host->devices) {
			put_counters(&printer, device, NULL);
			vec_for_each(port, &device->ports)
				put_counters(&printer, device, port);
		}
	}
}

static void print_traffic(FILE *out, const struct host *host,
			  const struct port_samples *ports,
			  const struct traffic_metric *metric)
{
	prometheus_family(out, metric->name, "counter", metric->help);
	vec_for_each(device, &host->devices) {
		vec_for_each(port, &device->ports) {
			const struct counter *counter = counters_find_role(
				&port->counters, metric->role);

			if (counter)
				put_sample(out, metric->name, device, port,
					   NULL, NULL,
					   total_of(port_sample_of(ports,
								   device,
								   port),
						    &port->counters, counter),
					   counter->info->scale);
		}
	}
}

static void print_info(FILE *out, const struct host *host)
{
	char num[FORMAT_SIZE];

	prometheus_family(out, "device_info", "gauge",
			  "1, with what is known of the device.");
	vec_for_each(device, &host->devices) {
		prometheus_series(out, "device_info", "device", device->name,
				  "type", device->type, "board_id",
				  device->board_id, "firmware",
				  device->firmware, "driver", device->driver,
				  NULL);
		fputs("1\n", out);
	}
	prometheus_family(out, "port_info", "gauge",
			  "1, with what is known of the port.");
	vec_for_each(device, &host->devices) {
		vec_for_each(port, &device->ports) {
			prometheus_series(out, "port_info", "device",
					  device->name, "port",
					  port_label(num, number_of(port->num)),
					  "link_layer", port->link_layer,
					  "netdev", port->netdev, "role",
					  role_name(port->role), NULL);
			fputs("1\n", out);
		}
	}
}

static void print_gauge(FILE *out, const struct host *host,
			const struct field *field)
{
	prometheus_family(out, field->metric, "gauge", field->help);
	vec_for_each(device, &host->devices)
		vec_for_each(port, &device->ports)
			put_sample(out, field->metric, device, port, NULL, NULL,
				   field_number(field, port),
				   field->scale ?: 1);
}

/* Only a host that has elements has the family. */
static void print_list_gauge(FILE *out, const struct host *host,
			     const struct field *field,
			     const struct field *gauge)
{
	const struct field *label = field->owned;
	bool begun = false;

	vec_for_each(device, &host->devices) {
		vec_for_each(port, &device->ports) {
			const struct field_list *list = field_in(field, port);

			if (list->len && !begun)
				prometheus_family(out, gauge->metric, "gauge",
						  gauge->help);
			begun |= list->len;
			for (size_t i = 0; i < list->len; i++) {
				const char *element =
					list->at + i * field->size;

				put_sample(out, gauge->metric, device, port,
					   label->key,
					   *(char **)field_in(label, element),
					   field_number(gauge, element),
					   gauge->scale ?: 1);
			}
		}
	}
}

static void print_gauges(FILE *out, const struct host *host,
			 const struct field *field)
{
	if (field->metric)
		print_gauge(out, host, field);
	for_each_field(member, field->owned)
		if (member->metric)
			print_list_gauge(out, host, field, member);
}

void prometheus_print_host(FILE *out, const struct host *host,
			   const struct port_samples *ports)
{
	print_info(out, host);
	prometheus_family(out, "port_up", "gauge",
			  "Whether the port is Active and LinkUp.");
	vec_for_each(device, &host->devices)
		vec_for_each(port, &device->ports)
			put_sample(out, "port_up", device, port, NULL, NULL,
				   is_up(port), 1);
	for_each_source(id, sources_of_scope(SCOPE_PORT))
		for_each_field(field, sources[id]->fields)
			print_gauges(out, host, field);
	for (size_t i = 0; i < ARRAY_SIZE(traffic_metrics); i++)
		print_traffic(out, host, ports, &traffic_metrics[i]);
	print_counters(out, host, ports);
}

static bool same_series(const struct finding *a, const struct finding *b)
{
	return a->code == b->code && a->severity == b->severity &&
	       number_same(a->port, b->port) &&
	       !strcmp(a->device ?: "", b->device ?: "");
}

void prometheus_print_report(FILE *out, const struct report *report)
{
	const struct finding *findings = report->findings.at;
	char num[FORMAT_SIZE];

	prometheus_family(
		out, "status", "gauge",
		"The verdict: 0 ok, 1 warning, 2 critical, 3 unknown.");
	fprintf(out, PREFIX "status %d\n",
		severity_exit_status(report->status));
	prometheus_family(out, "good_ports", "gauge",
			  "Ports that are up and meet their minimums.");
	fprintf(out, PREFIX "good_ports %u\n", report->good_ports);

	/* They are sorted, so those of one series follow each other. */
	prometheus_family(out, "finding", "gauge",
			  "The number of current findings with these labels.");
	for (size_t i = 0, next; i < report->findings.len; i = next) {
		const struct finding *finding = &findings[i];

		for (next = i + 1; next < report->findings.len &&
				   same_series(finding, &findings[next]);
		     next++)
			;
		prometheus_series(out, "finding", "code",
				  finding_code_name(finding->code), "severity",
				  severity_name(finding->severity), "device",
				  finding->device, "port",
				  port_label(num, finding->port), NULL);
		fprintf(out, "%zu\n", next - i);
	}
}
