// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The JSON of gpud's ibstat package, for programs written against it. */
#include <inttypes.h>

#include "base/parse.h"
#include "model/names.h"
#include "render/ibstat.h"
#include "render/ibstat_json.h"
#include "model/json.h"

static void put_port(struct json_object *card, const struct port *port)
{
	struct number gbps = port->rate_mbps;
	struct json_object *object;
	char key[FORMAT_SIZE];

	snprintf(key, sizeof(key), "Port %u", port->num);
	object = json_put_object(card, key);
	gbps.value /= 1000;
	json_put_text(object, "State", state_name(port->state));
	json_put_text(object, "Physical state",
		      phys_state_name(port->phys_state));
	json_put_number(object, "Rate", gbps);
	json_put_number(object, "Base lid", port->lid);
	json_put_text(object, "Link layer", port->link_layer);
}

static struct json_object *json_card(const struct device *device)
{
	struct json_object *card = json_object_new_object();
	char count[FORMAT_SIZE];

	snprintf(count, sizeof(count), "%" PRIu64, device->port_count.value);
	json_put_text(card, "CA name", device->name);
	json_put(card, "CA type", json_text(device->type));
	json_put_text(card, "Number of ports",
		      device->port_count.known ? count : NULL);
	json_put(card, "Firmware version", json_text(device->firmware));
	json_put(card, "Hardware version", json_text(device->hardware));
	json_put_hex(card, "Node GUID", device->node_guid, 16);
	json_put_hex(card, "System image GUID", device->system_guid, 16);
	vec_for_each(port, &device->ports)
		put_port(card, port);
	return card;
}

static void put_errors(struct json_object *document, const struct host *host,
		       const struct report *report)
{
	struct json_object *errors = json_put_array(document, "errors");
	struct strings lines = {};

	host_list_problems(host, &lines);
	for (size_t i = 0; report && i < report->findings.len; i++) {
		const struct finding *finding = &report->findings.at[i];

		if (finding->severity > SEVERITY_NOTICE &&
		    finding->code != FINDING_IBSTAT_ERROR)
			strings_add(&lines, finding_line(finding));
	}
	vec_for_each(line, &lines)
		json_append(errors, json_text(*line));
	strings_free(&lines);
}

void ibstat_json_print(FILE *out, const struct host *host,
		       const struct report *report)
{
	struct json_object *document = json_document();
	struct json_object *cards = json_put_array(document, "parsed");
	struct strbuf raw;

	vec_for_each(device, &host->devices)
		json_append(cards, json_card(device));
	ibstat_print(strbuf_open(&raw), host, IBSTAT_FULL);
	json_put(document, "raw", json_text(strbuf_close(&raw)));
	free(raw.text);
	put_errors(document, host, report);
	json_print(out, document);
}
