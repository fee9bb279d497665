// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Samples as JSON lines; schema/sample.json describes them. */
#include "model/names.h"
#include "model/json.h"
#include "render/samples.h"

static const char *const traffic_keys[] = {
	[ROLE_RX_BYTES] = "rx_bytes",
	[ROLE_TX_BYTES] = "tx_bytes",
	[ROLE_RX_PACKETS] = "rx_packets",
	[ROLE_TX_PACKETS] = "tx_packets",
};

static void put_seconds(struct json_object *object, const char *key,
			uint64_t ms)
{
	json_put_real(object, key, (double)ms / 1000, 3);
}

static void put_port(struct json_object *object, const struct port_sample *ps)
{
	struct congestion congestion = port_sample_congestion(ps);

	json_put_number(object, "port", ps->port);
	json_put_text(object, "state", state_name(ps->link.state));
	json_put_text(object, "phys_state",
		      phys_state_name(ps->link.phys_state));
	json_put_number(object, "rate_mbps", ps->link.rate_mbps);
	json_put_number(object, "lanes", ps->link.lanes);
	object = json_put_object(object, "congestion");
	json_put_real(object, "paused", congestion.paused, 4);
	json_put_real(object, "marked", congestion.marked, 4);
	json_put_real(object, "cnps_per_s", congestion.cnps, 1);
	json_put_real(object, "waits_per_s", congestion.waits, 1);
}

static void put_traffic(struct json_object *object,
			const struct port_sample *ps)
{
	const char *source = port_sample_counts_netdev(ps) ? "netdev" : "port";

	for (enum counter_role role = ROLE_RX_BYTES; role <= ROLE_TX_PACKETS;
	     role++)
		json_put_number(object, traffic_keys[role],
				port_sample_traffic(ps, role));
	json_put_text(object, "bytes_source",
		      port_sample_role(ps, ROLE_RX_BYTES) ? source : NULL);
}

static struct json_object *json_port_sample(const struct view *view,
					    const struct sample *sample,
					    const struct port_sample *ps)
{
	struct json_object *object = json_object_new_object();
	struct json_object *deltas, *saturated, *readings = NULL, *spans = NULL;
	struct json_object *at_least = NULL;

	json_put_text(object, "device", ps->device);
	if (ps->port.known)
		put_port(object, ps);
	if (port_sample_has_traffic(ps))
		put_traffic(object, ps);
	if (ps->span_ms && ps->span_ms != sample->elapsed_ms)
		put_seconds(object, "elapsed_s", ps->span_ms);
	deltas = json_put_object(object, "deltas");
	saturated = json_put_array(object, "saturated");
	if (view->counters.len)
		readings = json_put_object(object, "readings");
	vec_for_each(series, &ps->series) {
		if (!view_has_counter(view, series->name))
			continue;
		json_put_number(deltas, series->name, series->delta);
		if (series_has_own_span(ps, series)) {
			spans = spans ?: json_put_object(object, "spans_s");
			put_seconds(spans, series->name, series->span_ms);
		}
		if (series->saturated)
			json_append(saturated, json_text(series->name));
		if (series->at_least && series->delta.known) {
			at_least =
				at_least ?: json_put_array(object, "at_least");
			json_append(at_least, json_text(series->name));
		}
		if (readings)
			json_put_number(readings, series->name,
					series->reading);
	}
	return object;
}

static struct json_object *json_event(const struct event *event)
{
	struct json_object *object = json_object_new_object();

	json_put_text(object, "code", event->code);
	json_put_text(object, "device", event->device);
	json_put_number(object, "port", event->port);
	json_put_text(object, "counter", event->counter);
	json_put_text(object, "time", view_utc(event->time_ms));
	if (event->lasted_ms)
		put_seconds(object, "lasted_s", event->lasted_ms);
	json_put_text(object, "message", event->message);
	return object;
}

/* Only a history has them, since watch does not judge. */
static void put_faults(struct json_object *document, const struct view *view,
		       const struct sample *sample)
{
	struct json_object *all = NULL, *object;

	vec_for_each(one, &sample->facts) {
		if (!lasting_fact_is(one, FACT_FAULT) ||
		    (*one->device &&
		     !selection_has(view->selection, one->device, one->port)))
			continue;
		all = all ?: json_put_array(document, "faults");
		object = json_append(all, json_object_new_object());
		json_put_text(object, "code", lasting_fact_detail(one, "code"));
		json_put_text(object, "severity",
			      lasting_fact_detail(one, "severity"));
		json_put_text(object, "device", one->device);
		json_put_number(object, "port", one->port);
		json_put_text(object, "counter",
			      lasting_fact_detail(one, "counter"));
		json_put_text(object, "since",
			      view_utc(lasting_fact_began(one)));
	}
}

static bool has_events(const struct view *view, const struct sample *sample)
{
	vec_for_each(event, &sample->events)
		if (view_has_event(view, event))
			return true;
	return false;
}

/* The port samples of one array of a sample. */
struct shown_ports {
	const struct view *view;
	const struct sample *sample;
	VEC(size_t) indices;
};

static struct json_object *shown_port(const void *context, size_t index)
{
	const struct shown_ports *shown = context;

	return json_port_sample(
		shown->view, shown->sample,
		&shown->sample->ports.at[shown->indices.at[index]]);
}

void samples_print_json(struct samples_printer *printer,
			const struct sample *sample)
{
	const struct view *view = printer->view;
	struct shown_ports ports = { .view = view, .sample = sample };
	struct shown_ports devices = ports;
	struct json_object *document, *events;

	if (printer->events_only && !has_events(view, sample))
		return;
	vec_for_each(ps, &sample->ports) {
		struct shown_ports *shown = ps->port.known ? &ports : &devices;

		if (!printer->events_only && view_has_port(view, ps))
			*vec_push(&shown->indices) = ps - sample->ports.at;
	}
	document = json_document();
	json_put_text(document, "host", sample->host);
	json_put_text(document, "time", view_utc(sample->time_ms));
	put_seconds(document, "elapsed_s", sample->elapsed_ms);
	json_put_items(document, "ports",
		       &(struct json_items){ ports.indices.len, shown_port,
					     &ports });
	json_put_items(document, "devices",
		       &(struct json_items){ devices.indices.len, shown_port,
					     &devices });
	events = json_put_array(document, "events");
	vec_for_each(event, &sample->events)
		if (view_has_event(view, event))
			json_append(events, json_event(event));
	put_faults(document, view, sample);
	json_print_line(printer->out, document);
	vec_free(&ports.indices);
	vec_free(&devices.indices);
}
