// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Looking things up in a host. */
#include "base/text.h"
#include "model/host.h"

static int compare_devices(const void *a, const void *b)
{
	return strcmp(((const struct device *)a)->name,
		      ((const struct device *)b)->name);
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

const char *host_lacks(const struct host *host, const struct selector *selector)
{
	const char *why = selector->is_glob ? "no device matches" :
					      "there is no such device";

	vec_for_each(device, &host->devices) {
		if (!selector_matches(selector, device->name, NUMBER_UNKNOWN))
			continue;
		if (!selector->port.known ||
		    !device_lacks_port(device, selector->port.value))
			return NULL;
		why = "the device has no such port";
	}
	return why;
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

bool port_is_roce(const struct device *device, const struct port *port)
{
	return text_equal(port->link_layer, LINK_LAYER_ETHERNET) &&
	       (!device->node_type.known ||
		number_is(device->node_type, IBV_NODE_CA));
}

bool port_is_up(const struct port *port)
{
	/* Older iWARP drivers leave the physical state at 0. */
	return number_is(port->state, IBV_PORT_ACTIVE) &&
	       (number_is(port->phys_state, PORT_PHYS_LINK_UP) ||
		number_is(port->phys_state, 0));
}

void port_list_netdevs(const struct port *port, struct strings *netdevs)
{
	vec_for_each(member, &port->members)
		strings_add(netdevs, xstrdup(member->netdev));
	if (!port->members.len && port->netdev)
		strings_add(netdevs, xstrdup(port->netdev));
}

enum port_role role_of_function(const struct device *device)
{
	if (device->is_smi)
		return PORT_MANAGEMENT;
	return device->is_vf ? PORT_VIRTUAL : PORT_NETWORK;
}

enum port_role role_unless_named(const struct selection *selection,
				 const struct device *device,
				 const struct port *port, enum port_role role)
{
	/* Whoever names a switchdev adapter means its uplink. */
	bool by_device = role != PORT_REPRESENTOR;

	return selection_names(selection, device->name, port->num, by_device) ?
		       PORT_NETWORK :
		       role;
}

enum port_role port_role(const struct port *port)
{
	return port->role.known ? port->role.value : port->own_role.value;
}

bool device_has_role(const struct device *device, enum port_role role)
{
	vec_for_each(port, &device->ports)
		if (port_role(port) == role)
			return true;
	return !device->ports.len && role == role_of_function(device);
}

bool device_is_for_jobs(const struct device *device)
{
	return !device_has_role(device, PORT_MANAGEMENT) &&
	       !device_has_role(device, PORT_FOREIGN);
}

/* A CA type is the PCI device id, in decimal. */
bool device_has_vf_type(const struct device *device)
{
	static const char *const types[] = { "MT4100", "MT4114", "MT4116",
					     "MT4118", "MT4120", "MT4122",
					     "MT4124", "MT4126", "MT41683" };

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (text_equal(device->type, types[i]))
			return true;
	return false;
}

bool device_is_any_vf(const struct device *device)
{
	return device->is_vf || device_has_vf_type(device);
}

bool port_has_netdev_phy(const struct device *device, const struct port *port)
{
	return !port_is_infiniband(port) && !device_is_any_vf(device);
}

bool log_line_is_on_path(const struct log_line *line, const char *path)
{
	size_t len = strlen(line->subject);

	for (const char *at = path;
	     len && (at = strstr(at + 1, line->subject));)
		if (strchr("/:", at[-1]) &&
		    (!at[len] ||
		     (at[len] == '/' && log_line_is_from_above(line))))
			return true;
	return false;
}

bool log_line_concerns(const struct log_line *line, const struct device *device)
{
	vec_for_each(port, &device->ports) {
		if (text_equal(line->subject, port->netdev))
			return true;
		vec_for_each(member, &port->members)
			if (text_equal(line->subject, member->netdev) ||
			    text_equal(line->subject, member->function))
				return true;
	}
	/* A device that is stuck may have told no more than its bus address. */
	return text_equal(line->subject, device->name) ||
	       text_equal(line->subject, device->parent) ||
	       (device->function &&
		log_line_is_on_path(line, device->function));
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
	if (host->unanswered)
		strings_add(lines, xstrdup(host->unanswered));
	vec_for_each(error, &host->text_errors)
		strings_add(lines, xstrdup(*error));
	for_each_source(id, host->sources.late)
		strings_add(lines, xasprintf("could not read %s in time",
					     source_infos[id].subject));
	vec_for_each(device, &host->devices) {
		const char *name = device->name;

		if (device->read != READ_DONE)
			strings_add(lines,
				    xasprintf("%s: %s", name,
					      device_read_problem(device)));
		for_each_source(id, device->sources.late)
			strings_add(lines,
				    xasprintf("%s: could not read %s in time",
					      name, source_infos[id].subject));
		vec_for_each(problem, &device->problems)
			strings_add(lines,
				    xasprintf("%s: %s", name, problem->text));
		if (device->setup && device->setup->efa.problem)
			strings_add(lines,
				    xasprintf("%s: %s", name,
					      device->setup->efa.problem));
	}
	vec_for_each(problem, &host->source_problems)
		strings_add(lines, xstrdup(problem->text));
	vec_for_each(problem, &host->process_problems)
		strings_add(lines, xstrdup(*problem));
}

static int compare_naturally(const void *a, const void *b)
{
	const struct device *x = a, *y = b;

	return strverscmp(x->name, y->name);
}

void host_order_for_table(struct host *host)
{
	vec_sort(&host->devices, compare_naturally);
}
