// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which processes hold each device: the kernel's contexts, and those in /proc. */
#include "base/text.h"
#include "hostio/netlink.h"
#include "source/process.h"
#include "source/uverbs.h"

static struct process *find_creator(const struct device_setup *setup,
				    uint32_t pid)
{
	vec_for_each(creator, &setup->creators)
		if (creator->pid == pid)
			return creator;
	return NULL;
}

/* The kernel names creators even to a user who may not look into them. */
static void read_contexts(struct read_context *ctx)
{
	struct device_setup *setup = ctx->device->setup;
	struct thread_owners owners = {};
	struct reply reply = {};
	int err = netlink_contexts(ctx->device->name, &owners, &reply);

	thread_owners_free(&owners);
	if (err) {
		ctx->result = RESULT_FAILED;
		return;
	}
	setup->contexts = number_of(reply.len);
	vec_for_each(context, &reply)
		if (context->value)
			vec_push(&setup->creators)->pid = context->value;
	reply_free(&reply);
	ctx->publish(ctx);
	vec_for_each(creator, &setup->creators) {
		if (find_creator(setup, creator->pid) != creator)
			continue;
		process_identify(creator);
		process_name_user(creator);
	}
}

const struct source source_contexts = {
	.read = read_contexts,
	.fields = FIELDS(
		FIELD(device_setup, contexts),
		LIST(device_setup, creators, process_fields),
		/* Only the parent fills it in; it is here to be freed. */
		LIST(device_setup, holders, NULL)),
};

/* The reader gives each process in the list a job of its own. */
static void read_process_list(struct read_context *ctx)
{
	struct host *host = ctx->host;
	int err = processes_list(&host->processes);

	uverbs_list(ctx->selection, true, &host->process_nodes);
	if (!err && host->processes.len)
		host->uninspected = number_of(0);
	else if (hostfs_is_live())
		strings_add(&host->process_problems,
			    xasprintf("cannot list the processes: %s",
				      err ? strerror(err) :
					    "/proc is not mounted"));
}

static void add_created(const struct host *host, struct process *process)
{
	vec_for_each(device, &host->devices) {
		const struct process *creator =
			find_creator(device->setup, process->pid);

		if (!creator)
			continue;
		strings_add(&process->devices, xstrdup(device->name));
		xreplace(&process->command, creator->command);
		xreplace(&process->user, creator->user);
		xreplace(&process->job, creator->job);
		process->scheduler = creator->scheduler;
		process->uid = creator->uid;
		process->inner_pid = creator->inner_pid;
		process->other_mounts = creator->other_mounts;
	}
}

static bool holds_any(const struct host *host, const struct process *process)
{
	vec_for_each(name, &process->devices)
		if (host_find_device(host, *name))
			return process->read != PROCESS_ABSENT;
	return false;
}

static void keep_holders(struct host *host)
{
	size_t late = 0;
	uint32_t first_late = 0;

	vec_for_each(process, &host->processes) {
		if (process->late && !late++)
			first_late = process->pid;
		if (process->read == PROCESS_DENIED)
			add_created(host, process);
		host->uninspected.value += process->read == PROCESS_STUCK ||
					   process->read == PROCESS_DENIED;
	}
	vec_remove_if(process, &host->processes, !holds_any(host, process),
		      fields_clear(process_fields, process));
	if (late)
		strings_add(
			&host->process_problems,
			xasprintf(
				"could not read all of %zu process%s in time, starting with pid %u",
				late, late == 1 ? "" : "es", first_late));
}

/* The kernel forgets a creator when its thread ends: that may be this one. */
static struct number has_inherited(const struct device_setup *setup,
				   uint32_t pid)
{
	if (find_creator(setup, pid))
		return number_of(false);
	if (setup->creators.len &&
	    number_is(setup->contexts, setup->creators.len))
		return number_of(true);
	return NUMBER_UNKNOWN;
}

static void relate_holders(struct host *host)
{
	keep_holders(host);
	vec_for_each(device, &host->devices) {
		device->setup->holders.len = 0;
		vec_for_each(process, &host->processes)
			if (strings_have(&process->devices, device->name))
				*vec_push(&device->setup->holders) =
					(struct holder){
						process,
						has_inherited(device->setup,
							      process->pid)
					};
	}
}

const struct source source_process_list = {
	.read = read_process_list,
	.fields =
		FIELDS(FIELD(host, uninspected), FIELD(host, process_problems),
		       LIST(host, process_nodes, uverbs_node_fields)),
	.relate = relate_holders,
};
