// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads how a host is set up: one isolated job a part, and one a device. */
#include <errno.h>
#include <fnmatch.h>

#include "base/text.h"
#include "collect/efa.h"
#include "collect/isolate.h"
#include "collect/pci.h"
#include "collect/setup.h"
#include "collect/setup_parts.h"

#define SYS_CLASS_VERBS "/sys/class/infiniband_verbs"
#define SYS_CLASS_MIC "/sys/class/mic"

struct run {
	const struct host *host;
	const struct selection *selection;
	struct setup *setup;
};

/* uverbs entries show in every network namespace, unlike their devices. */
static void find_hidden_devices(const struct run *run)
{
	struct strings nodes = {};

	hostfs_list(NULL, SYS_CLASS_VERBS, &nodes);
	vec_for_each(node, &nodes) {
		char *path = xasprintf(SYS_CLASS_VERBS "/%s/ibdev", *node);
		char *name = hostfs_read_string(NULL, path);

		if (name && *name &&
		    selection_has_device(run->selection, name) &&
		    !host_find_device(run->host, name))
			strings_add(&run->setup->hidden_devices, xstrdup(name));
		free(name);
		free(path);
	}
	strings_free(&nodes);
}

/* The classes tell of built-in code too, which /sys/module may not. */
static void carry_kernel(struct wire *wire, const struct run *run)
{
	struct setup *setup = run->setup;

	if (!wire->reading) {
		bool whole = setup->whole;

		setup->pci_bus = setup_presence(SYS_PCI_DEVICES, whole);
		setup->ib_core = setup_presence(SYS_CLASS_INFINIBAND, whole);
		setup->ib_uverbs = setup_presence(SYS_CLASS_VERBS, whole);
		setup->rdma_ucm =
			setup_presence("/sys/class/misc/rdma_cm", whole);
		find_hidden_devices(run);
	}
	wire_value(wire, &setup->pci_bus);
	wire_value(wire, &setup->ib_core);
	wire_value(wire, &setup->ib_uverbs);
	wire_value(wire, &setup->rdma_ucm);
	wire_strings(wire, &setup->hidden_devices);
}

static void carry_ibstat(struct wire *wire, const struct run *run)
{
	if (!wire->reading)
		setup_read_ibstat(run->setup);
	wire_string(wire, &run->setup->ibstat);
	wire_string(wire, &run->setup->ibstat_kind);
}

static void carry_library(struct wire *wire, const struct run *run)
{
	struct library *library = &run->setup->library;

	if (!wire->reading)
		setup_read_library(library);
	wire_string(wire, &library->path);
	wire_string(wire, &library->release);
	wire_string(wire, &library->config_dir);
	wire_value(wire, &library->config_errno);
	wire_vec(wire, &library->providers);
	vec_for_each(provider, &library->providers) {
		wire_string(wire, &provider->name);
		wire_string(wire, &provider->file);
		wire_value(wire, &provider->presence);
		wire_string(wire, &provider->release);
		wire_string(wire, &provider->other_abi);
	}
}

static void carry_process(struct wire *wire, const struct run *run)
{
	struct setup *setup = run->setup;

	if (!wire->reading)
		setup_read_process(setup);
	wire_value(wire, &setup->memlock_bytes);
	wire_value(wire, &setup->memlock_hard_bytes);
	wire_value(wire, &setup->has_ipc_lock);
	wire_value(wire, &setup->in_user_namespace);
	wire_value(wire, &setup->in_container);
}

static char *read_mic_value(const char *card, const char *file)
{
	char *path = xasprintf(SYS_CLASS_MIC "/%s/%s", card, file);
	char value[HOSTFS_VALUE_SIZE];
	int err = hostfs_read(NULL, path, value);

	free(path);
	return err == ENOENT || *text_trim(value) ? xstrdup(text_trim(value)) :
						    NULL;
}

static void carry_mic(struct wire *wire, const struct run *run)
{
	struct setup *setup = run->setup;
	struct strings names = {};

	if (!wire->reading)
		hostfs_list(NULL, SYS_CLASS_MIC, &names);
	vec_for_each(name, &names) {
		/* The class also holds the control nodes "ctrl" and "scif". */
		if (fnmatch("mic[0-9]*", *name, 0) ||
		    selection_excludes(run->selection, *name))
			continue;
		*vec_push(&setup->mics) = (struct mic_card){
			.name = xstrdup(*name),
			.state = read_mic_value(*name, "state"),
			.scif_status = read_mic_value(*name, "scif_status"),
		};
	}
	strings_free(&names);
	wire_vec(wire, &setup->mics);
	vec_for_each(card, &setup->mics) {
		wire_string(wire, &card->name);
		wire_string(wire, &card->state);
		wire_string(wire, &card->scif_status);
	}
}

static void carry_device(struct wire *wire, const struct run *run, size_t index)
{
	const struct device *device = &run->host->devices.at[index];
	struct device_setup *result = &run->setup->devices.at[index];

	if (device->read != READ_DONE)
		return;
	if (!wire->reading)
		setup_read_device(run->setup, device, result);
	result->read = true;
	wire_vec(wire, &result->hops);
	vec_for_each(hop, &result->hops) {
		wire_string(wire, &hop->lower);
		wire_string(wire, &hop->upper);
		wire_value(wire, &hop->speed_mts);
		wire_value(wire, &hop->lanes);
		wire_value(wire, &hop->max_speed_mts);
		wire_value(wire, &hop->max_lanes);
	}
	/* A constant, at the same address in both processes. */
	wire_value(wire, &result->provider);
	wire_value(wire, &result->node);
	wire_value(wire, &result->node_is_stale);
	wire_value(wire, &result->node_errno);
	wire_value(wire, &result->node_mode);
	wire_value(wire, &result->node_group);
	wire_value(wire, &result->counters);
	vec_for_each(port, &result->ports)
		wire_value(wire, port);
}

/* Each reads and writes its part in the child, and receives it in the parent. */
static void (*const parts[SETUP_PARTS])(struct wire *, const struct run *) = {
	[SETUP_KERNEL] = carry_kernel,	 [SETUP_IBSTAT] = carry_ibstat,
	[SETUP_LIBRARY] = carry_library, [SETUP_PROCESS] = carry_process,
	[SETUP_MIC] = carry_mic,
};

static void carry(void *run, size_t index, struct wire *wire)
{
	if (index < SETUP_PARTS)
		parts[index](wire, run);
	else
		carry_device(wire, run, index - SETUP_PARTS);
}

static void run_job(void *run, size_t index, struct job *job)
{
	carry(run, index, job_wire(job));
}

void setup_collect(const struct host *host, const struct selection *selection,
		   uint64_t timeout_ms, struct setup *setup)
{
	struct run run = { host, selection, setup };
	const struct jobs jobs = { SETUP_PARTS + host->devices.len, &run,
				   run_job, carry };
	enum job_status *statuses = xcalloc(jobs.count, sizeof(*statuses));
	char *source = hostfs_fact("source", "host");

	*setup = (struct setup){ .whole = text_equal(source, "host"),
				 .live = hostfs_is_live() };
	free(source);
	vec_for_each(device, &host->devices) {
		struct device_setup *result = vec_push(&setup->devices);

		while (result->ports.len < device->ports.len)
			(void)vec_push(&result->ports);
	}
	isolate_run(&jobs, timeout_ms, statuses);
	for (size_t i = 0; i < SETUP_PARTS; i++)
		setup->answered[i] = statuses[i] == JOB_DONE;
	free(statuses);
	setup->efa = efa_collect(host, timeout_ms);
}
