// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A host, and the report on it, as JSON. */
#include "model/names.h"
#include "render/host_json.h"
#include "render/report.h"
#include "render/view.h"
#include "source/table.h"

static void put_counters(struct json_object *owner,
			 const struct counters *counters)
{
	struct json_object *all = json_put_object(owner, "counters");

	vec_for_each(counter, counters) {
		struct json_object *one = json_put_object(all, counter->name);

		json_put_number(one, "value", counter->reading);
		if (counter->reading.known)
			json_put_bool(one, "saturated", counter->saturated);
		else
			json_put(one, "saturated", NULL);
	}
}

static void put_field(struct json_object *object, const struct field *field,
		      const void *owner);

static void put_list(struct json_object *array, const struct field *field,
		     const struct field_list *list)
{
	for (size_t i = 0; i < list->len; i++) {
		struct json_object *one =
			json_append(array, json_object_new_object());

		for_each_field(member, field->owned)
			if (member->key)
				put_field(one, member,
					  list->at + i * field->size);
	}
}

static void put_field(struct json_object *object, const struct field *field,
		      const void *owner)
{
	struct number number = field_number(field, owner);

	if (field->type == FIELD_LIST)
		put_list(json_put_array(object, field->key), field,
			 field_in(field, owner));
	else if (field->type == FIELD_TEXT)
		json_put_text(object, field->key,
			      *(char **)field_in(field, owner));
	else if (field->type == FIELD_STRINGS)
		json_put_strings(object, field->key, field_in(field, owner));
	else if (field->word)
		json_put_text(object, field->key, field->word(number));
	else if (field->hex_digits)
		json_put_hex(object, field->key, number, field->hex_digits);
	else
		json_put_number(object, field->key, number);
}

static void put_fields(struct json_object *object, enum source_scope scope,
		       const void *owner)
{
	for_each_source(id, sources_of_scope(scope))
		for_each_field(field, sources[id]->fields)
			if (field->key)
				put_field(object, field, owner);
}

static struct json_object *json_port(const struct port *port, bool counters)
{
	struct json_object *object = json_object_new_object();

	json_put_number(object, "port", number_of(port->num));
	put_fields(object, SCOPE_PORT, port);
	if (counters)
		put_counters(object, &port->counters);
	return object;
}

static struct json_object *json_device(const struct device *device,
				       bool counters)
{
	struct json_object *object = json_object_new_object(), *ports;
	char *node = device->has_node ?
			     xasprintf("/dev/infiniband/%s", device->uverbs) :
			     NULL;

	json_put_text(object, "name", device->name);
	put_fields(object, SCOPE_DEVICE, device);
	json_put_text(object, "device_node", node);
	ports = json_put_array(object, "ports");
	vec_for_each(port, &device->ports)
		json_append(ports, json_port(port, counters));
	if (counters)
		put_counters(object, &device->counters);
	free(node);
	return object;
}

void json_put_findings(struct json_object *document,
		       const struct report *report)
{
	struct json_object *all = json_put_array(document, "findings");

	vec_for_each(finding, &report->findings) {
		struct json_object *one =
			json_append(all, json_object_new_object());
		char *end = report_describe_end(report, finding);

		json_put_text(one, "code", finding_code_name(finding->code));
		json_put_text(one, "severity",
			      severity_name(finding->severity));
		json_put_text(one, "device", finding->device);
		json_put_number(one, "port", finding->port);
		json_put_text(one, "counter", finding->counter);
		json_put_text(one, "message", finding->message);
		json_put_text(one, "advice", finding->advice);
		json_put_text(one, "since",
			      finding->since_ms ? view_utc(finding->since_ms) :
						  NULL);
		json_put_text(one, "clears", end);
		free(end);
		if (!finding->switch_name)
			continue;
		json_put_text(one, "switch", finding->switch_name);
		json_put_text(one, "switch_port", finding->switch_port);
		json_put_text(one, "switch_doubt", finding->switch_doubt);
	}
}

struct json_object *json_host(const struct host *host,
			      const struct report *report)
{
	struct json_object *document = json_document(), *devices, *left_out;

	json_put_text(document, "host", host->name);
	if (report)
		json_put_text(document, "status",
			      severity_name(report->status));
	devices = json_put_array(document, "devices");
	vec_for_each(device, &host->devices)
		json_append(devices, json_device(device, report));
	if (!report)
		return document;
	left_out = json_put_object(document, "left_out");
	for (enum port_role role = PORT_VIRTUAL; role < PORT_ROLES; role++)
		json_put_number(left_out, role_name(number_of(role)),
				number_of(report->left_out[role]));
	json_put_strings(document, "config_files", &report->config_files);
	json_put_findings(document, report);
	return document;
}

static struct json_object *listed_host(const void *hosts, size_t index)
{
	return json_host((const struct host *)hosts + index, NULL);
}

void json_print_hosts(FILE *out, const struct hosts *hosts)
{
	struct json_items items = { hosts->len, listed_host, hosts->at };
	struct json_object *document =
		hosts->len == 1 ? json_host(hosts->at, NULL) : json_document();

	if (hosts->len != 1)
		json_put_items(document, "hosts", &items);
	json_print(out, document);
}
