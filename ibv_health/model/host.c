// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a host, and freeing it. */
#include "base/text.h"
#include "model/host.h"

static int compare_devices(const void *a, const void *b)
{
	return strcmp(((const struct device *)a)->name,
		      ((const struct device *)b)->name);
}

static int compare_ports(const void *a, const void *b)
{
	const struct port *x = a, *y = b;

	return (x->num > y->num) - (x->num < y->num);
}

struct device *host_find_device(const struct host *host, const char *name)
{
	const struct device key = { .name = (char *)name };

	if (!host->devices.len)
		return NULL;
	return bsearch(&key, host->devices.at, host->devices.len, sizeof(key),
		       compare_devices);
}

struct port *device_find_port(const struct device *device, uint32_t num)
{
	vec_for_each(port, &device->ports)
		if (port->num == num)
			return port;
	return NULL;
}

bool device_lacks_port(const struct device *device, uint32_t num)
{
	return device->port_count.known && !device_find_port(device, num);
}

void host_sort(struct host *host)
{
	vec_sort(&host->devices, compare_devices);
	vec_for_each(device, &host->devices)
		vec_sort(&device->ports, compare_ports);
}

bool port_is_nominal(const struct device *device, const struct port *port)
{
	if (number_is(device->node_type, IBV_NODE_UNSPECIFIED))
		return true;
	/* Saved text and partial copies of sysfs do not give that type. */
	return text_equal(port->link_layer, LINK_LAYER_UNKNOWN);
}

bool port_is_infiniband(const struct port *port)
{
	return text_equal(port->link_layer, LINK_LAYER_INFINIBAND);
}

bool port_is_up(const struct port *port)
{
	/* Older iWARP drivers leave the physical state at 0. */
	return number_is(port->state, IBV_PORT_ACTIVE) &&
	       (number_is(port->phys_state, PORT_PHYS_LINK_UP) ||
		number_is(port->phys_state, 0));
}

const char *device_read_problem(const struct device *device)
{
	switch (device->read) {
	case READ_TIMED_OUT:
		return "no answer within the timeout";
	case READ_STILL_STUCK:
		return "an earlier read is still stuck in the driver";
	case READ_FAILED:
		return "the process that reads it failed";
	default:
		return NULL;
	}
}

void host_list_problems(const struct host *host, struct strings *lines)
{
	vec_for_each(problem, &host->problems)
		strings_add(lines, xstrdup(*problem));
	vec_for_each(error, &host->text_errors)
		strings_add(lines, xstrdup(*error));
	vec_for_each(device, &host->devices) {
		if (device->read != READ_DONE)
			strings_add(lines,
				    xasprintf("%s: %s", device->name,
					      device_read_problem(device)));
		vec_for_each(problem, &device->problems)
			strings_add(lines, xasprintf("%s: %s", device->name,
						     *problem));
	}
}

void port_free(struct port *port)
{
	free(port->speed);
	free(port->link_layer);
	free(port->netdev);
	counters_free(&port->counters);
}

void device_free(struct device *device)
{
	vec_for_each(port, &device->ports)
		port_free(port);
	vec_free(&device->ports);
	counters_free(&device->counters);
	strings_free(&device->problems);
	free(device->name);
	free(device->type);
	free(device->firmware);
	free(device->hardware);
	free(device->board_id);
	free(device->driver);
	free(device->parent);
	free(device->uverbs);
	memset(device, 0, sizeof(*device));
}

void host_free(struct host *host)
{
	vec_for_each(device, &host->devices)
		device_free(device);
	vec_free(&host->devices);
	vec_for_each(function, &host->pci) {
		free(function->address);
		free(function->driver);
	}
	vec_free(&host->pci);
	strings_free(&host->problems);
	strings_free(&host->text_errors);
	free(host->name);
	free(host->boot_id);
	free(host->gpu_model);
	memset(host, 0, sizeof(*host));
}

void hosts_free(struct hosts *hosts)
{
	vec_for_each(host, hosts)
		host_free(host);
	vec_free(hosts);
}
