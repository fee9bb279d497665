// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads the examined host: one isolated job a device, and one a host fact. */
#include <errno.h>

#include "base/text.h"
#include "collect/collect.h"
#include "collect/counters.h"
#include "collect/isolate.h"
#include "collect/pci.h"
#include "collect/stuck.h"
#include "collect/sysfs.h"
#include "collect/system.h"
#include "collect/verbs.h"
#include "hostio/hostfs.h"

/* Each is a job of its own, so that one that is stuck costs only itself. */
static const struct host_fact {
	unsigned int what;
	const char *name;
	/* Reads and writes it in the child, and receives it in the parent. */
	void (*carry)(struct wire *wire, struct host *host);
} host_facts[] = {
	{ COLLECT_HOST, "the host name", system_carry_name },
	{ COLLECT_HOST, "the boot id", system_carry_boot_id },
	{ COLLECT_GPU, "the GPU model", system_carry_gpu },
	{ COLLECT_PCI, "the PCI functions", pci_carry },
	{ COLLECT_TOPOLOGY, "the uverbs nodes", system_carry_uverbs },
};

struct run {
	const struct collect_request *request;
	struct host *host;
	const struct host_fact *facts[ARRAY_SIZE(host_facts)];
};

static bool unwanted_type(const struct collect_request *request,
			  const struct device *device)
{
	uint64_t type = device->node_type.value;

	return request->ibstat_types_only && device->node_type.known &&
	       (type < IBV_NODE_CA || type > IBV_NODE_ROUTER);
}

static void send_so_far(struct job *job, struct device *device)
{
	wire_device(job_wire(job), device);
	job_send(job);
}

static void read_device(const struct collect_request *request,
			const struct hostdir *dir, struct device *device,
			struct job *job)
{
	unsigned int what = request->what;

	sysfs_read_node_type(dir, device);
	if (unwanted_type(request, device))
		return;
	if (what & COLLECT_IDENTITY)
		sysfs_read_identity(dir, device);
	if (what & COLLECT_TOPOLOGY)
		sysfs_read_topology(dir, device);
	if (!(what & COLLECT_LISTING))
		return;
	sysfs_list_ports(dir, request->selection, device);

	/* From here on the driver asks its firmware. */
	vec_for_each(port, &device->ports) {
		if (what & (COLLECT_LINK | COLLECT_ADDRESSES)) {
			send_so_far(job, device);
			sysfs_read_port(dir, what, device, port);
		}
	}
	if (what & COLLECT_COUNTERS) {
		send_so_far(job, device);
		counters_read(dir, device);
	}
	if ((what & (COLLECT_VERBS | COLLECT_SPEED)) &&
	    verbs_wanted(dir, what)) {
		send_so_far(job, device);
		verbs_read(dir, what, device);
	}
}

static void device_job(struct run *run, const char *name, struct job *job)
{
	struct device device = { .name = xstrdup(name) };
	char *path = xasprintf(SYS_CLASS_INFINIBAND "/%s", name);
	struct hostdir dir;
	int err = hostfs_open_dir(NULL, path, &dir);

	if (err) {
		sysfs_problem(&device, "its directory", strerror(err));
		device.read = READ_DONE;
	} else if (stuck_try_enter(&dir)) {
		read_device(run->request, &dir, &device, job);
		device.read = READ_DONE;
	} else {
		device.read = READ_STILL_STUCK;
	}
	hostfs_close_dir(&dir);

	if ((device.problems.len || device.verbs > VERBS_OPENED) &&
	    !hostfs_exists(NULL, path))
		device.read = READ_GONE;
	wire_device(job_wire(job), &device);
	device_free(&device);
	free(path);
}

static void run_job(void *context, size_t index, struct job *job)
{
	struct run *run = context;
	size_t devices = run->host->devices.len;

	if (index < devices)
		device_job(run, run->host->devices.at[index].name, job);
	else
		run->facts[index - devices]->carry(job_wire(job), run->host);
}

static void receive_device(struct wire *wire, struct device *device)
{
	/* These come from another job, which may have been quicker. */
	struct device fresh = { .uverbs = device->uverbs,
				.has_node = device->has_node };

	device->uverbs = NULL;
	device_free(device);
	wire_device(wire, &fresh);
	*device = fresh;
}

static void receive(void *context, size_t index, struct wire *wire)
{
	struct run *run = context;
	size_t devices = run->host->devices.len;

	if (index < devices)
		receive_device(wire, &run->host->devices.at[index]);
	else
		run->facts[index - devices]->carry(wire, run->host);
}

/* Listing the class touches no driver, so it cannot get stuck. */
static void list_devices(const struct selection *selection, struct host *host)
{
	struct strings names = {};
	int err = hostfs_list(NULL, SYS_CLASS_INFINIBAND, &names);

	if (err && err != ENOENT)
		strings_add(&host->problems,
			    xasprintf("cannot list %s: %s",
				      SYS_CLASS_INFINIBAND, strerror(err)));
	vec_for_each(name, &names)
		if (selection_has_device(selection, *name))
			vec_push(&host->devices)->name = xstrdup(*name);
	strings_free(&names);
}

/* It has no uverbs node, and is named smi* or shares an adapter's function. */
static bool is_smi(const struct host *host, const struct device *device)
{
	if (device->uverbs)
		return false;
	vec_for_each(other, &host->devices)
		if (other->uverbs && text_equal(other->parent, device->parent))
			return true;
	return text_after(device->name, "smi");
}

static void finish_devices(const struct collect_request *request,
			   const enum job_status *statuses, struct host *host)
{
	size_t kept = 0;

	vec_for_each(device, &host->devices) {
		if (*statuses++ == JOB_FAILED)
			device->read = READ_FAILED;
		if (device->verbs == VERBS_NO_PROVIDER && !device->has_node)
			device->verbs = VERBS_NO_NODE;
		if (device->read == READ_GONE || unwanted_type(request, device))
			device_free(device);
		else
			host->devices.at[kept++] = *device;
	}
	host->devices.len = kept;
	host_sort(host);

	vec_for_each(device, &host->devices)
		device->is_smi = is_smi(host, device);
	vec_for_each(function, &host->pci)
		for (size_t i = 0; i < kept && !function->has_device; i++)
			function->has_device = text_equal(
				host->devices.at[i].parent, function->address);
}

void collect_host(const struct collect_request *request, struct host *host)
{
	struct run run = { .request = request, .host = host };
	struct jobs jobs = { .context = &run,
			     .run = run_job,
			     .receive = receive };
	enum job_status *statuses;
	size_t facts = 0, devices;

	memset(host, 0, sizeof(*host));
	list_devices(request->selection, host);
	devices = host->devices.len;
	for (size_t i = 0; i < ARRAY_SIZE(host_facts); i++)
		if (request->what & host_facts[i].what)
			run.facts[facts++] = &host_facts[i];

	jobs.count = devices + facts;
	statuses = xcalloc(jobs.count, sizeof(*statuses));
	isolate_run(&jobs, request->timeout_ms, statuses);
	for (size_t i = 0; i < facts; i++)
		if (statuses[devices + i] != JOB_DONE)
			diag("could not read %s in time", run.facts[i]->name);
	finish_devices(request, statuses, host);
	free(statuses);
}
