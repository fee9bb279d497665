// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads one device over and over, and finds its files anew when they change. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

#include "base/clock.h"
#include "base/text.h"
#include "collect/collect.h"
#include "collect/counters.h"
#include "collect/kept.h"
#include "collect/netlink.h"
#include "collect/probe.h"
#include "collect/stuck.h"
#include "collect/sysfs.h"
#include "collect/system.h"
#include "model/sample.h"
#include "source/values.h"

enum {
	/* For what changes without a sign, such as the netdev's name. */
	REDISCOVER_MS = 5 * 60 * 1000,
	/* Discovery opens several descriptors, so only so many run at once. */
	DISCOVERIES = 16,
	DISCOVERY_WAIT_S = 2,
	/* A read that keeps failing is tried once in 2^this samples. */
	MAX_BACKOFF = 12,
};

enum {
	STATE,
	PHYS_STATE,
	RATE,
	LINK_FILES
};

static const char *const link_files[] = { "state", "phys_state", "rate" };

/* A driver may log each read that it refuses, so those become rare. */
struct backoff {
	unsigned int failures, skips;
};

struct counter_file {
	struct kept_file file;
	struct backoff backoff;
};

/* Where the values of a port, or the device's own, come from. */
struct source {
	struct port *port; /* NULL for the device */
	struct counters *counters; /* those of the files, then netlink's */
	struct kept_file link[LINK_FILES];
	VEC(struct counter_file) files;
	bool wide, use_netlink;
	struct backoff netlink_backoff;
};

struct sources {
	struct source *at;
	size_t len, cap;
};

struct probe {
	struct hostdir dir;
	const struct selection *selection;
	struct device device;
	struct sources sources;
	VEC(struct kept_dir) dirs;
	struct number netlink_index;
	bool entered;
	uint64_t rediscover_at;
};

static sem_t discoveries;

static void init_discoveries(void)
{
	sem_init(&discoveries, 0, DISCOVERIES);
}

struct probe *probe_new(struct hostdir dir, const struct selection *selection)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct probe *probe = xcalloc(1, sizeof(*probe));

	pthread_once(&once, init_discoveries);
	probe->dir = dir;
	probe->selection = selection;
	return probe;
}

struct device *probe_device(struct probe *probe)
{
	return &probe->device;
}

static void free_sources(struct sources *sources)
{
	vec_for_each(source, sources) {
		for (int i = 0; source->port && i < LINK_FILES; i++)
			kept_free(&source->link[i]);
		vec_for_each(counter, &source->files)
			kept_free(&counter->file);
		vec_free(&source->files);
	}
	vec_free(sources);
}

static void free_dirs(struct probe *probe)
{
	vec_for_each(dir, &probe->dirs)
		kept_free(&dir->file);
	vec_free(&probe->dirs);
}

void probe_free(struct probe *probe)
{
	free_sources(&probe->sources);
	free_dirs(probe);
	device_free(&probe->device);
	hostfs_close_dir(&probe->dir);
	free(probe);
}

/* Takes over path. If it is missing, its parent shows when it comes. */
static void watch_dir(struct probe *probe, char *path)
{
	if (!hostfs_is_live() &&
	    (!*path || hostfs_exists(*path == '/' ? NULL : &probe->dir, path)))
		kept_dir_init(vec_push(&probe->dirs), &probe->dir, path);
	else
		free(path);
}

static void watch_port(struct probe *probe, const struct port *port)
{
	static const char *const folders[] = { ".", "counters", "counters_ext",
					       "hw_counters" };

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		watch_dir(probe,
			  xasprintf("ports/%u/%s", port->num, folders[i]));
}

static bool dirs_changed(struct probe *probe)
{
	vec_for_each(dir, &probe->dirs)
		if (kept_dir_changed(dir, &probe->dir))
			return true;
	return false;
}

static void add_source(struct probe *probe, struct port *port)
{
	struct source *source = vec_push(&probe->sources);
	struct counter_set set;

	source->port = port;
	source->counters = port ? &port->counters : &probe->device.counters;
	if (port) {
		watch_port(probe, port);
		for (int i = 0; i < LINK_FILES; i++)
			kept_init(&source->link[i],
				  xasprintf("ports/%u/%s", port->num,
					    link_files[i]));
		sysfs_read_port(&probe->dir, COLLECT_LINK | COLLECT_TOPOLOGY,
				&probe->device, port);
	}

	counters_discover(&probe->dir, port, &set);
	*source->counters = set.counters;
	source->wide = set.wide;
	source->use_netlink = set.try_netlink;
	vec_for_each(path, &set.paths) {
		if (**path == '/')
			watch_dir(probe,
				  xstrndup(*path, strrchr(*path, '/') - *path));
		kept_init(&vec_push(&source->files)->file, *path);
	}
	vec_free(&set.paths);
}

static void inherit_backoffs(struct sources *sources, const struct sources *old)
{
	for (size_t i = 0; i < sources->len && i < old->len; i++) {
		const struct source *from = &old->at[i];
		struct source *to = &sources->at[i];

		for (size_t j = 0; j < to->files.len && j < from->files.len;
		     j++)
			if (!strcmp(to->files.at[j].file.path,
				    from->files.at[j].file.path))
				to->files.at[j].backoff =
					from->files.at[j].backoff;
	}
}

static bool is_smi(struct device *device)
{
	struct host host = { .devices = { device, 1, 1 } };
	struct wire unused = {};

	if (!text_after(device->name, "smi"))
		return false;
	system_carry_uverbs(&unused, &host);
	free(unused.data);
	return !device->uverbs;
}

static void read_layout(struct probe *probe)
{
	struct device *device = &probe->device;

	watch_dir(probe, xstrdup(""));
	watch_dir(probe, xstrdup("ports"));
	if (counters_of_device_are_safe(&probe->dir))
		watch_dir(probe, xstrdup("hw_counters"));
	sysfs_read_node_type(&probe->dir, device);
	sysfs_read_identity(&probe->dir, device);
	sysfs_read_topology(&probe->dir, device);
	sysfs_list_ports(&probe->dir, probe->selection, device);
	device->is_smi = is_smi(device);
	add_source(probe, NULL);
	vec_for_each(port, &device->ports)
		add_source(probe, port);
	device->read = READ_DONE;
}

static void discover(struct probe *probe, const char *name, bool same_files)
{
	struct timespec limit = { .tv_sec = time(NULL) + DISCOVERY_WAIT_S };
	/* Those ahead of us may be stuck, so the wait has an end. */
	bool admitted = !sem_timedwait(&discoveries, &limit);
	struct sources old = probe->sources;

	probe->sources = (struct sources){};
	free_dirs(probe);
	device_free(&probe->device);
	probe->device.name = xstrdup(name);
	free(probe->dir.path);
	probe->dir.path = xasprintf(SYS_CLASS_INFINIBAND "/%s", name);

	probe->entered = probe->entered || stuck_try_enter(&probe->dir);
	if (probe->entered) {
		read_layout(probe);
		probe->rediscover_at = deadline_after(REDISCOVER_MS);
	} else {
		probe->device.read = READ_STILL_STUCK;
	}
	if (same_files)
		inherit_backoffs(&probe->sources, &old);
	free_sources(&old);
	if (admitted)
		sem_post(&discoveries);
}

static bool link_changed(struct probe *probe, struct source *source)
{
	const struct port *port = source->port;
	char value[HOSTFS_VALUE_SIZE];
	struct port now = {};

	if (!kept_read(&source->link[STATE], &probe->dir, value))
		now.state = value_code(value);
	if (!kept_read(&source->link[PHYS_STATE], &probe->dir, value))
		now.phys_state = value_code(value);
	if (!kept_read(&source->link[RATE], &probe->dir, value))
		value_rate(value, &now);
	free(now.speed);
	return !number_same(now.state, port->state) ||
	       !number_same(now.phys_state, port->phys_state) ||
	       !number_same(now.rate_mbps, port->rate_mbps) ||
	       !number_same(now.lanes, port->lanes);
}

static bool links_changed(struct probe *probe)
{
	vec_for_each(source, &probe->sources)
		if (source->port && link_changed(probe, source))
			return true;
	return false;
}

static bool is_due(struct backoff *backoff)
{
	if (!backoff->skips)
		return true;
	backoff->skips--;
	return false;
}

static void note_result(struct backoff *backoff, int err, bool was_known)
{
	bool refused = err == EINVAL || err == EOPNOTSUPP || err == EISDIR;

	if (!err) {
		backoff->failures = 0;
		return;
	}
	if (refused && !was_known && !backoff->failures)
		backoff->failures = MAX_BACKOFF;
	backoff->skips = (1U << backoff->failures) - 1;
	backoff->failures += backoff->failures < MAX_BACKOFF;
}

static void read_files(struct probe *probe, struct source *source)
{
	char value[HOSTFS_VALUE_SIZE];

	for (size_t i = 0; i < source->files.len; i++) {
		struct counter_file *file = &source->files.at[i];
		struct counter *counter = &source->counters->at[i];
		int err;

		if (!is_due(&file->backoff))
			continue;
		err = kept_read(&file->file, &probe->dir, value);
		/* These two are about the content, which the read gave. */
		note_result(&file->backoff,
			    err == EFBIG || err == EILSEQ ? 0 : err,
			    counter->reading.known);
		if (counter->reading.known && (err == ENODEV || err == ENOENT))
			probe->rediscover_at = 0;
		counter_parse(counter, err ? NULL : value, source->wide);
	}
}

/* Returns whether there are new counters. */
static bool read_netlink(struct probe *probe, struct source *source)
{
	struct counters *counters = source->counters;
	size_t known = counters->len;
	struct nl_sock *sock;
	int err = ENODEV;

	if (!is_due(&source->netlink_backoff))
		return false;
	for (size_t i = source->files.len; i < known; i++)
		counters->at[i].reading = NUMBER_UNKNOWN;
	sock = netlink_open();
	if (sock && !probe->netlink_index.known)
		probe->netlink_index =
			netlink_device_index(sock, probe->device.name);
	if (sock && probe->netlink_index.known)
		err = netlink_port_counters(sock, probe->netlink_index.value,
					    source->port->num, counters);
	netlink_close(sock);
	note_result(&source->netlink_backoff, err, known > source->files.len);
	return counters->len != known;
}

bool probe_read(struct probe *probe, const char *name)
{
	bool moved = dirs_changed(probe);
	bool whole = moved || !text_equal(name, probe->device.name) ||
		     !deadline_left(probe->rediscover_at) ||
		     links_changed(probe);

	if (whole)
		discover(probe, name, !moved);
	vec_for_each(source, &probe->sources) {
		read_files(probe, source);
		if (source->use_netlink)
			whole |= read_netlink(probe, source);
	}
	return whole;
}

static void carry_values(struct wire *wire, struct counters *counters)
{
	vec_for_each(counter, counters) {
		wire_value(wire, &counter->reading);
		wire_value(wire, &counter->saturated);
	}
}

void probe_carry(struct wire *wire, struct device *device, bool whole)
{
	if (whole) {
		if (wire->reading)
			device_free(device);
		wire_device(wire, device);
		wire_value(wire, &device->is_smi);
		return;
	}
	carry_values(wire, &device->counters);
	vec_for_each(port, &device->ports)
		carry_values(wire, &port->counters);
}
