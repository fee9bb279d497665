// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* A host, and the report on it, as JSON. */
#include "model/names.h"
#include "render/host_json.h"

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

static struct json_object *json_port(const struct port *port, bool counters)
{
	struct json_object *object = json_object_new_object();

	json_put_number(object, "port", number_of(port->num));
	json_put_text(object, "state", state_name(port->state));
	json_put_text(object, "phys_state", phys_state_name(port->phys_state));
	json_put_number(object, "rate_mbps", port->rate_mbps);
	json_put_number(object, "lanes", port->lanes);
	json_put_text(object, "speed", port->speed);
	json_put_number(object, "effective_mbps", port->effective_mbps);
	json_put_number(object, "mtu_bytes", port->mtu_bytes);
	json_put_number(object, "lid", port->lid);
	json_put_number(object, "lmc", port->lmc);
	json_put_number(object, "sm_lid", port->sm_lid);
	json_put_hex(object, "cap_mask", port->cap_mask, 8);
	json_put_hex(object, "port_guid", port->guid, 16);
	json_put_text(object, "link_layer", port->link_layer);
	json_put_text(object, "netdev", port->netdev);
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
	json_put_text(object, "node_type", node_type_name(device->node_type));
	json_put_text(object, "type", device->type);
	json_put_text(object, "firmware", device->firmware);
	json_put_text(object, "hardware", device->hardware);
	json_put_text(object, "board_id", device->board_id);
	json_put_hex(object, "node_guid", device->node_guid, 16);
	json_put_hex(object, "system_image_guid", device->system_guid, 16);
	json_put_text(object, "driver", device->driver);
	json_put_text(object, "bus_address", device->parent);
	json_put_text(object, "device_node", node);
	json_put_number(object, "port_count", device->port_count);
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

		json_put_text(one, "code", finding_code_name(finding->code));
		json_put_text(one, "severity",
			      severity_name(finding->severity));
		json_put_text(one, "device", finding->device);
		json_put_number(one, "port", finding->port);
		json_put_text(one, "counter", finding->counter);
		json_put_text(one, "message", finding->message);
		json_put_text(one, "advice", finding->advice);
	}
}

struct json_object *json_host(const struct host *host,
			      const struct report *report)
{
	struct json_object *document = json_document(), *devices;

	json_put_text(document, "host", host->name);
	if (report)
		json_put_text(document, "status",
			      severity_name(report->status));
	devices = json_put_array(document, "devices");
	vec_for_each(device, &host->devices)
		json_append(devices, json_device(device, report));
	if (report)
		json_put_findings(document, report);
	return document;
}

static struct json_object *listed_host(const void *hosts, size_t index)
{
	return json_host((const struct host *)hosts + index, NULL);
}

void json_print_hosts(FILE *out, const struct hosts *hosts)
{
	if (hosts->len == 1)
		json_print(out, json_host(hosts->at, NULL));
	else
		json_print_with_array(out, json_document(), "hosts", hosts->len,
				      listed_host, hosts->at);
}
