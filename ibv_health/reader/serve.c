// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The reading process: follows the devices, and answers requests with rounds. */
#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/trace.h"
#include "reader/serve.h"

/* A device that is renamed and back between two looks leaves the imprint as it was. */
#define TRUST_MS (10 * 1000)

/* A device is its directory: a rename keeps that, and a reload makes another. */
struct known_device {
	char *name;
	uint64_t inode, id;
	struct jobs jobs; /* its own, then one for each source of its setup */
};

struct known_devices {
	struct known_device *at;
	size_t len, cap;
};

struct server {
	const struct reader_options *options;
	struct jobs host_jobs;
	struct known_devices devices;
	struct jobs abandoned; /* of devices that are gone */
	struct bytes imprint; /* of the class */
	uint64_t trusted_ms; /* until then, the same imprint means the same devices */
};

/* Takes the device of that directory out of old, if it has that name or any. */
static bool claim(struct known_devices *old, size_t hint,
		  struct known_device *device, bool any_name)
{
	struct known_device *was =
		vec_find(it, old, hint,
			 it->jobs.len && it->inode == device->inode &&
				 (any_name ? it->inode != 0 :
					     !strcmp(it->name, device->name)));

	if (!was)
		return false;
	device->id = was->id;
	device->jobs = was->jobs;
	was->jobs = (struct jobs){};
	return true;
}

static bool id_is_taken(const struct known_devices *devices, uint64_t id)
{
	vec_for_each(device, devices)
		if (device->jobs.len && device->id == id)
			return true;
	return false;
}

static void add_jobs(const struct server *server, source_set wanted,
		     struct known_device *device)
{
	/* A later reading process gives the device the same id. */
	device->id = device->inode ?: device - server->devices.at;
	while (server->options->repeats &&
	       id_is_taken(&server->devices, device->id))
		device->id += 1ULL << 52;
	for_each_source(id, FROM(NODE_TYPE) |
				    (wanted & sources_of_scope(SCOPE_SETUP)))
		*vec_push(&device->jobs) =
			job_new(server->options, id, device->name, device->id);
}

/* Returns whether a device has come, gone or been renamed. */
static bool match_devices(struct server *server, struct known_devices *old,
			  source_set wanted)
{
	struct known_devices *now = &server->devices;
	bool changed = old->len != now->len;

	vec_for_each(device, now)
		changed |= !claim(old, device - now->at, device, false);
	vec_for_each(device, now)
		if (!device->jobs.len && claim(old, 0, device, true))
			vec_for_each(job, &device->jobs)
				job_rename(*job, device->name);
	vec_for_each(device, now)
		if (!device->jobs.len)
			add_jobs(server, wanted, device);
	vec_for_each(gone, old) {
		vec_for_each(job, &gone->jobs)
			*vec_push(&server->abandoned) = *job;
		vec_free(&gone->jobs);
		free(gone->name);
	}
	vec_free(old);
	return changed;
}

/* Returns why the list may be wrong. Listing the class touches no driver. */
static int list_devices(struct server *server, source_set wanted, bool *changed)
{
	struct known_devices old = server->devices;
	struct strings names = {};
	struct hostdir class;
	int err = hostfs_open_dir(NULL, SYS_CLASS_INFINIBAND, &class) ?:
			  hostfs_list(&class, ".", &names);

	if (err == ENOENT)
		err = 0;
	if (!err || !old.len) {
		server->devices = (struct known_devices){};
		vec_for_each(name, &names) {
			struct stat st = {};

			if (!device_is_selected(server->options->selection,
						*name))
				continue;
			if (server->options->repeats)
				hostfs_stat(&class, *name, &st);
			*vec_push(&server->devices) = (struct known_device){
				.name = xstrdup(*name),
				.inode = st.st_ino ^ (uint64_t)st.st_dev << 40,
			};
		}
		*changed = match_devices(server, &old, wanted);
	}
	hostfs_close_dir(&class);
	strings_free(&names);
	return err;
}

/* Following each device's link costs a fifth as much as reading its counters. */
static int follow_devices(struct server *server, source_set wanted,
			  bool *changed)
{
	int err;

	if (server->options->repeats &&
	    hostfs_is_unchanged(SYS_CLASS_INFINIBAND, &server->imprint) &&
	    deadline_left(server->trusted_ms))
		return 0;
	err = list_devices(server, wanted, changed);
	server->trusted_ms = err || *changed ? 0 : deadline_after(TRUST_MS);
	return err;
}

static int run_round(struct server *server, const struct request *request)
{
	struct request for_host = *request;
	bool changed = false;
	int err = follow_devices(server, request->wanted, &changed);

	vec_remove_if(job, &server->abandoned, job_free(*job), (void)0);
	reread_set_budget(server->devices.len);
	for_host.anew |= changed;
	vec_for_each(job, &server->host_jobs)
		job_start(*job, &for_host);
	vec_for_each(device, &server->devices)
		vec_for_each(job, &device->jobs)
			job_start(*job, request);
	pool_run(request->patience_ms, request->deadline);
	trace_unanswered();
	return err;
}

static void put_reply(const struct server *server, int err, struct wire *reply)
{
	reply->len = 0;
	wire_value(reply, &(size_t){ 0 });
	wire_value(reply, &err);
	vec_for_each(job, &server->host_jobs)
		job_answer(*job, reply);
	vec_for_each(device, &server->devices)
		vec_for_each(job, &device->jobs)
			job_answer(*job, reply);
	memcpy(reply->data, &reply->len, sizeof(reply->len));
}

void serve_rounds(int fd, const struct reader_options *options)
{
	struct server server = { .options = options };
	struct request request;
	struct wire reply = {};

	pool_init(options->repeats);
	for_each_source(id, sources_of_scope(SCOPE_HOST))
		*vec_push(&server.host_jobs) = job_new(options, id, NULL, 0);
	while (read(fd, &request, sizeof(request)) == sizeof(request)) {
		put_reply(&server, run_round(&server, &request), &reply);
		if (file_write_all(fd, reply.data, reply.len))
			break;
	}
	_exit(0);
}
