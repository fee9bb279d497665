// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The counters of a device and of its ports, from sysfs or else from netlink. */
#include "hostio/netlink.h"
#include "source/counters.h"
#include "source/read_context.h"

bool ports_show_counters(const struct hostdir *dir)
{
	static const char *const folders[] = { "hw_counters", "counters" };
	struct strings ports = {};
	bool shown = false;

	hostfs_list(dir, "ports", &ports);
	vec_for_each(port, &ports)
		for (size_t i = 0; !shown && i < ARRAY_SIZE(folders); i++)
			shown = hostfs_exists(dir,
					      format_path("ports/%s/%s", *port,
							  folders[i]));
	strings_free(&ports);
	return shown;
}

/* Where an earlier source has taken the name, it becomes "FOLDER/NAME". */
static struct counter *find_or_add(struct visit *visit, const char *folder,
				   const char *name)
{
	struct counters *counters = visit_counters(visit);
	struct counter *counter = counters_find(counters, name);
	char *unique;

	if (!counter)
		return visit_add_counter(visit, name);
	if (counter->source == visit->source)
		return counter;
	unique = xasprintf("%s/%s", folder, name);
	counter = find_or_add(visit, folder, unique);
	free(unique);
	return counter;
}

/* Mends the readings of the drivers that need it. */
static void finish_hw_counters(struct visit *visit)
{
	const struct driver *family = visit->device->family;
	struct counters *counters = visit_counters(visit);

	/* All ones is what it gives for a value that it could not decode. */
	if (driver_is(family, "ionic"))
		vec_for_each(counter, counters)
			if (counter->reading.value == UINT64_MAX)
				counter->reading = NUMBER_UNKNOWN;
	if (family && !driver_is(family, "irdma") &&
	    !driver_is(family, "cxgb4"))
		return;
	for (const struct counter_sum *sum = counter_sums; sum->name; sum++) {
		const struct counter *a =
			counters_find(counters, sum->parts[0]);
		const struct counter *b =
			counters_find(counters, sum->parts[1]);
		struct number total;

		if (!a || !b)
			continue;
		total = a->reading.known && b->reading.known ?
				number_of(a->reading.value + b->reading.value) :
				NUMBER_UNKNOWN;
		find_or_add(visit, "hw_counters", sum->name)->reading = total;
	}
}

/* A representor repeats its function's, and a bridge logs each read as an error. */
static bool has_own_counters(struct visit *visit)
{
	bool has = visit->port ?
			   port_role(visit->port) <= PORT_VIRTUAL :
			   !device_has_role(visit->device, PORT_MANAGEMENT);

	visit->result = VISIT_NOT_CHECKED;
	return has;
}

/* Returns whether the folder is there. */
static bool list_folder(struct visit *visit, const char *folder)
{
	struct strings names = {};
	int err = visit_list(visit, folder, &names);

	vec_for_each(name, &names)
		if (strcmp(*name, "lifespan"))
			find_or_add(visit, folder, *name);
	strings_free(&names);
	return !err;
}

static void read_folder(struct visit *visit, const char *folder)
{
	struct counters *counters = visit_counters(visit);
	char path[VISIT_PATH_SIZE];

	visit->result = VISIT_FAILED;
	vec_for_each(counter, counters) {
		if (counter->source != visit->source || counter->info->is_sum)
			continue;
		if (!visit_counter_again(visit, counter)) {
			/* It was listed, so it is no longer than NAME_MAX. */
			stpcpy(stpcpy(stpcpy(path, folder), "/"),
			       basename(counter->name));
			visit_counter_from(visit, counter, path);
		}
		counter->saturated =
			counter_is_saturated(counter, counter->wide);
		if (counter->reading.known)
			visit->result = VISIT_READ;
	}
}

/*
 * In another network namespace a device's ports have no counters. Linux from
 * 5.14 still shows the device's own hw_counters/ there, and reading one of its
 * files dereferences NULL (CVE-2025-22089). The kernel's version does not tell
 * whether it has the fix, so the ports decide.
 */
static void read_device_counters(struct visit *visit)
{
	if (!has_own_counters(visit))
		return;
	if (visit->anew &&
	    (hostfs_is_snapshot() || ports_show_counters(&visit->dir)))
		list_folder(visit, "hw_counters");
	read_folder(visit, "hw_counters");
	finish_hw_counters(visit);
}

static void note_width(struct counters *counters)
{
	bool wide = false;

	vec_for_each(counter, counters)
		wide |= counter_implies_wide(counter->name);
	vec_for_each(counter, counters)
		counter->wide = wide;
}

static void read_pma_counters(struct visit *visit)
{
	const char *folder =
		visit->source == SOURCE_COUNTERS ? "counters" : "counters_ext";

	if (!has_own_counters(visit))
		return;
	if (visit->anew)
		list_folder(visit, folder);
	if (visit->anew && visit->source == SOURCE_COUNTERS)
		note_width(&visit->port->counters);
	read_folder(visit, folder);
}

static void read_netlink(struct visit *visit)
{
	struct reply reply = {};
	bool has_any = false;

	vec_for_each(counter, &visit->port->counters) {
		if (counter->source != visit->source)
			continue;
		counter->reading = NUMBER_UNKNOWN;
		has_any = true;
	}
	/* Some drivers have none, and are not asked in every round. */
	if (has_any || visit->slowly)
		netlink_port_counters(visit->device->name,
				      &visit->netlink_index, visit->port->num,
				      &reply);
	vec_for_each(one, &reply)
		find_or_add(visit, "hw_counters", one->name)->reading =
			number_of(one->value);
	visit->result = reply.len ? VISIT_READ : VISIT_FAILED;
	reply_free(&reply);
}

static void read_hw_counters(struct visit *visit)
{
	if (!has_own_counters(visit))
		return;
	if (visit->anew)
		visit->port->uses_netlink = !list_folder(visit, "hw_counters");
	if (visit->port->uses_netlink)
		read_netlink(visit);
	else
		read_folder(visit, "hw_counters");
	finish_hw_counters(visit);
}

const struct source source_device_counters = { .read = read_device_counters };
const struct source source_counters = { .read = read_pma_counters };
const struct source source_ext_counters = { .read = read_pma_counters };
const struct source source_hw_counters = { .read = read_hw_counters };
