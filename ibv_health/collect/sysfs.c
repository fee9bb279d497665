// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads a device's attributes from its directory under /sys/class/infiniband. */
#include <errno.h>

#include "base/parse.h"
#include "base/text.h"
#include "collect/collect.h"
#include "collect/sysfs.h"
#include "source/values.h"

/* A directory of the device, and how its files are named in a problem. */
struct reader {
	const struct hostdir *dir;
	const char *prefix;
	struct device *device;
};

void sysfs_problem(struct device *device, const char *file, const char *reason)
{
	strings_add(&device->problems,
		    xasprintf("cannot read %s: %s", file, reason));
}

static void note(const struct reader *reader, const char *name,
		 const char *reason)
{
	char *file = xasprintf("%s%s", reader->prefix, name);

	sysfs_problem(reader->device, file, reason);
	free(file);
}

static void note_content(const struct reader *reader, const char *name,
			 const char *value)
{
	char *reason = *value ? xasprintf("it holds '%.40s'", value) : NULL;

	note(reader, name, reason ?: "it is empty");
	free(reason);
}

static bool read_value(const struct reader *reader, const char *name,
		       char *value)
{
	int err = hostfs_read(reader->dir, name, value);

	if (err)
		note(reader, name, strerror(err));
	return !err;
}

static struct number read_number(const struct reader *reader, const char *name,
				 struct number (*parse)(const char *))
{
	char value[HOSTFS_VALUE_SIZE];
	struct number number;

	if (!read_value(reader, name, value))
		return NUMBER_UNKNOWN;
	number = parse(value);
	if (!number.known)
		note_content(reader, name, value);
	return number;
}

static struct number value_u32(const char *text)
{
	struct number number = value_number(text);

	return number.value <= UINT32_MAX ? number : NUMBER_UNKNOWN;
}

/* Many drivers lack these files, and that is no problem. */
static char *read_optional(const struct reader *reader, const char *name)
{
	char value[HOSTFS_VALUE_SIZE];
	int err = hostfs_read(reader->dir, name, value);

	if (!err || err == ENOENT)
		return xstrdup(value);
	note(reader, name, strerror(err));
	return NULL;
}

void sysfs_read_node_type(const struct hostdir *dir, struct device *device)
{
	const struct reader reader = { dir, "", device };

	device->node_type = read_number(&reader, "node_type", value_code);
}

void sysfs_read_identity(const struct hostdir *dir, struct device *device)
{
	const struct reader reader = { dir, "", device };

	device->type = read_optional(&reader, "hca_type");
	device->firmware = read_optional(&reader, "fw_ver");
	device->hardware = read_optional(&reader, "hw_rev");
	device->node_guid = read_number(&reader, "node_guid", value_guid);
	device->system_guid =
		read_number(&reader, "sys_image_guid", value_guid);
}

void sysfs_read_topology(const struct hostdir *dir, struct device *device)
{
	const struct reader reader = { dir, "", device };

	device->board_id = read_optional(&reader, "board_id");
	device->parent = hostfs_link_name(dir, "device");
	device->driver = hostfs_link_name(dir, "device/driver");
	device->is_vf = hostfs_exists(dir, "device/physfn");
}

void sysfs_list_ports(const struct hostdir *dir,
		      const struct selection *selection, struct device *device)
{
	struct strings names = {};
	int err = hostfs_list(dir, "ports", &names);

	if (err)
		sysfs_problem(device, "ports", strerror(err));
	else
		device->port_count = number_of(0);
	vec_for_each(name, &names) {
		struct number num = value_u32(*name);

		if (!num.known || (**name == '0' && (*name)[1]))
			continue;
		if (num.value > device->port_count.value)
			device->port_count = num;
		if (selection_has_port(selection, device->name, num.value))
			vec_push(&device->ports)->num = num.value;
	}
	strings_free(&names);
}

int sysfs_open_port(const struct hostdir *dir, uint32_t num,
		    struct hostdir *port_dir)
{
	char name[FORMAT_SIZE];

	snprintf(name, sizeof(name), "ports/%u", num);
	return hostfs_open_dir(dir, name, port_dir);
}

static void read_link(const struct reader *reader, struct port *port)
{
	char value[HOSTFS_VALUE_SIZE];

	port->state = read_number(reader, "state", value_code);
	port->phys_state = read_number(reader, "phys_state", value_code);
	if (read_value(reader, "rate", value) && !value_rate(value, port))
		note_content(reader, "rate", value);
	if (!read_value(reader, "link_layer", value))
		return;
	if (*value)
		port->link_layer = xstrdup(value);
	else
		note_content(reader, "link_layer", value);
}

static void read_addresses(const struct reader *reader, struct port *port)
{
	port->lid = read_number(reader, "lid", value_u32);
	port->lmc = read_number(reader, "lid_mask_count", value_u32);
	port->sm_lid = read_number(reader, "sm_lid", value_u32);
	port->cap_mask = read_number(reader, "cap_mask", value_u32);
	port->guid = read_number(reader, "gids/0", value_gid_guid);
}

/* The GID names the netdev, but goes away while that is down. */
static char *find_netdev(const struct hostdir *dir,
			 const struct hostdir *port_dir,
			 const struct device *device)
{
	char *name = hostfs_read_string(port_dir, "gid_attrs/ndevs/0");
	struct strings names = {};

	if (!name)
		name = hostfs_read_string(dir, "parent"); /* rxe */
	if (!name && number_is(device->port_count, 1) &&
	    !hostfs_list(dir, "device/net", &names) && names.len == 1)
		name = xstrdup(names.at[0]);
	strings_free(&names);
	if (name && (!*name || *name == '.' || strchr(name, '/')))
		xreplace(&name, NULL);
	return name;
}

void sysfs_read_port(const struct hostdir *dir, unsigned int what,
		     struct device *device, struct port *port)
{
	struct hostdir port_dir;
	char prefix[FORMAT_SIZE];
	const struct reader reader = { &port_dir, prefix, device };
	int err = sysfs_open_port(dir, port->num, &port_dir);

	snprintf(prefix, sizeof(prefix), "ports/%u/", port->num);
	if (err) {
		note(&reader, "", strerror(err));
		return;
	}
	if (what & COLLECT_LINK)
		read_link(&reader, port);
	if (what & COLLECT_ADDRESSES)
		read_addresses(&reader, port);
	if ((what & COLLECT_TOPOLOGY) &&
	    text_equal(port->link_layer, LINK_LAYER_ETHERNET))
		port->netdev = find_netdev(dir, &port_dir, device);
	hostfs_close_dir(&port_dir);
}
