// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds and reads the counters of a device and its ports. */
#include "collect/counters.h"
#include "collect/netlink.h"
#include "source/values.h"

static void add_counter(struct counter_set *set, const char *name,
			enum counter_source source, char *path)
{
	counters_add(&set->counters, name, source);
	strings_add(&set->paths, path);
}

/* Returns whether the directory is there. */
static bool add_folder(struct counter_set *set, const struct hostdir *dir,
		       const char *prefix, const char *folder,
		       enum counter_source source)
{
	char *path = xasprintf("%s%s", prefix, folder);
	struct counters earlier = { .len = set->counters.len };
	struct strings names = {};
	int err = hostfs_list(dir, path, &names);

	vec_for_each(name, &names) {
		char *unique = NULL;

		if (source == COUNTER_HW && !strcmp(*name, "lifespan"))
			continue;
		set->wide |=
			source == COUNTER_PMA && counter_implies_wide(*name);
		earlier.at = set->counters.at;
		if (counters_find(&earlier, *name))
			unique = xasprintf("%s/%s", folder, *name);
		add_counter(set, unique ?: *name, source,
			    xasprintf("%s/%s", path, *name));
		free(unique);
	}
	strings_free(&names);
	free(path);
	return !err;
}

static void add_netdev(struct counter_set *set, const char *netdev,
		       const char *name, const char *file)
{
	char *path = xasprintf("/sys/class/net/%s/%s", netdev, file);

	if (hostfs_exists(NULL, path))
		add_counter(set, name, COUNTER_NETDEV, path);
	else
		free(path);
}

static bool counts_bytes(const struct counters *counters)
{
	vec_for_each(counter, counters)
		if (counter_info(counter->name)->role == ROLE_RX_BYTES)
			return true;
	return false;
}

/*
 * In another network namespace a device's ports have no counters. Linux from
 * 5.14 still shows the device's own hw_counters/ there, and reading one of its
 * files dereferences NULL (CVE-2025-22089). The kernel's version does not tell
 * whether it has the fix, so the ports decide, selected or not.
 */
bool counters_of_device_are_safe(const struct hostdir *dir)
{
	static const char *const folders[] = { "hw_counters", "counters" };
	struct strings ports = {};
	bool safe = hostfs_is_snapshot();

	hostfs_list(dir, "ports", &ports);
	vec_for_each(port, &ports) {
		for (size_t i = 0; !safe && i < ARRAY_SIZE(folders); i++) {
			char *path =
				xasprintf("ports/%s/%s", *port, folders[i]);

			safe = hostfs_exists(dir, path);
			free(path);
		}
	}
	strings_free(&ports);
	return safe;
}

void counters_discover(const struct hostdir *dir, const struct port *port,
		       struct counter_set *set)
{
	char *prefix;

	memset(set, 0, sizeof(*set));
	if (!port) {
		if (counters_of_device_are_safe(dir))
			add_folder(set, dir, "", "hw_counters", COUNTER_HW);
		return;
	}
	prefix = xasprintf("ports/%u/", port->num);
	add_folder(set, dir, prefix, "counters", COUNTER_PMA);
	add_folder(set, dir, prefix, "counters_ext", COUNTER_PMA_EXT);
	set->try_netlink =
		!add_folder(set, dir, prefix, "hw_counters", COUNTER_HW) &&
		hostfs_is_live();
	free(prefix);

	if (!port->netdev)
		return;
	add_netdev(set, port->netdev, "netdev_carrier_down_count",
		   "carrier_down_count");
	/* Only a software device sends its traffic through the netdev. */
	if (!counts_bytes(&set->counters) &&
	    !hostfs_exists(dir, "device/driver")) {
		add_netdev(set, port->netdev, "netdev_rx_bytes",
			   "statistics/rx_bytes");
		add_netdev(set, port->netdev, "netdev_tx_bytes",
			   "statistics/tx_bytes");
	}
}

/* The sampler parses thousands a second, nearly all of them plain digits. */
static struct number parse_reading(const char *text)
{
	const size_t digits_that_fit = 19;
	uint64_t value = 0;
	size_t len = 0;

	for (; len < digits_that_fit && text[len] >= '0' && text[len] <= '9';
	     len++)
		value = value * 10 + (text[len] - '0');
	return len && !text[len] ? number_of(value) : value_number(text);
}

void counter_parse(struct counter *counter, const char *value, bool wide)
{
	counter->reading = value ? parse_reading(value) : NUMBER_UNKNOWN;
	counter->saturated = counter_is_saturated(counter, wide);
}

static void read_set(const struct hostdir *dir, const struct device *device,
		     const struct port *port, struct counters *counters)
{
	char value[HOSTFS_VALUE_SIZE];
	struct counter_set set;

	counters_discover(dir, port, &set);
	for (size_t i = 0; i < set.counters.len; i++) {
		const char *path = set.paths.at[i];
		int err = hostfs_read(*path == '/' ? NULL : dir, path, value);

		counter_parse(&set.counters.at[i], err ? NULL : value,
			      set.wide);
	}
	strings_free(&set.paths);
	if (port && set.try_netlink)
		netlink_read_counters(device->name, port->num, &set.counters);
	*counters = set.counters;
}

void counters_read(const struct hostdir *dir, struct device *device)
{
	read_set(dir, device, NULL, &device->counters);
	vec_for_each(port, &device->ports)
		read_set(dir, device, port, &port->counters);
}
