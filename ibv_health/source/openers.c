// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the processes that opened the devices, at the least cost to the host. */
#include "base/text.h"
#include "hostio/netlink.h"
#include "source/errand.h"
#include "source/openers.h"
#include "source/process.h"
#include "source/uverbs.h"

static void add_opener(struct processes *openers, uint32_t pid,
		       const char *device)
{
	struct process *opener = processes_find(openers, pid);

	if (!opener) {
		for (opener = vec_push(openers);
		     opener > openers->at && opener[-1].pid > pid; opener--)
			*opener = opener[-1];
		*opener = (struct process){ .pid = pid,
					    .read = PROCESS_FILES_READ };
	}
	if (!strings_have(&opener->devices, device))
		strings_add(&opener->devices, xstrdup(device));
}

/* Returns whether the kernel named the creator of every context. */
static bool ask_kernel(const char *device, struct thread_owners *owners,
		       struct processes *openers)
{
	struct reply reply = {};
	bool whole = !netlink_contexts(device, owners, &reply);

	vec_for_each(context, &reply) {
		if (context->value)
			add_opener(openers, context->value, device);
		else
			whole = false;
	}
	reply_free(&reply);
	return whole;
}

/* A worker that was forked, as data loaders are by the dozen, opened nothing. */
static bool has_inherited(const struct processes *all,
			  const struct process *process, const char *device)
{
	const struct process *parent =
		processes_find(all, process->parent.value);

	return parent && strings_have(&parent->devices, device) &&
	       parent != process && number_same(parent->uid, process->uid);
}

/* When its creating thread ends, a process that we may not look into has closed nothing. */
static void assume_unchanged(const struct process *was,
			     const struct strings *devices,
			     struct processes *openers)
{
	vec_for_each(device, &was->devices)
		if (strings_have(devices, *device))
			add_opener(openers, was->pid, *device);
}

/* It has copies of all that it needs, since it may be left behind. */
struct proc_search {
	struct uverbs_nodes nodes;
	struct processes all;
	bool hidden;
};

static void run_search(void *arg)
{
	struct proc_search *search = arg;
	struct node_views views = {};

	search->hidden = processes_list(&search->all) ||
			 !processes_find(&search->all, 1);
	vec_for_each(process, &search->all) {
		process_find_devices(&search->nodes, &views, process);
		if (process->devices.len)
			process_identify(process);
	}
	node_views_free(&views);
}

static void free_search(void *arg)
{
	struct proc_search *search = arg;

	vec_for_each(node, &search->nodes)
		fields_clear(uverbs_node_fields, node);
	vec_free(&search->nodes);
	processes_free(&search->all);
	free(search);
}

/* Returns whether it could look into every process. */
static bool search_proc(const struct uverbs_nodes *nodes,
			const struct strings *devices,
			const struct processes *before,
			struct processes *openers)
{
	struct proc_search *search = xcalloc(1, sizeof(*search));
	bool whole;

	vec_for_each(node, nodes)
		*vec_push(&search->nodes) =
			(struct uverbs_node){ .name = xstrdup(node->name),
					      .device = xstrdup(node->device),
					      .rdev = node->rdev };
	if (!errand_run("/proc", run_search, free_search, search)) {
		vec_for_each(was, before)
			if (process_exists(was))
				assume_unchanged(was, devices, openers);
		return false;
	}
	whole = !search->hidden || !hostfs_is_live();
	vec_for_each(process, &search->all) {
		const struct process *was =
			processes_find(before, process->pid);

		whole &= process->read != PROCESS_DENIED;
		if (was && process->read == PROCESS_DENIED)
			assume_unchanged(was, devices, openers);
		vec_for_each(device, &process->devices)
			if (strings_have(devices, *device) &&
			    !has_inherited(&search->all, process, *device))
				add_opener(openers, process->pid, *device);
	}
	free_search(search);
	return whole;
}

/* Linux names creators since 5.14, and only while the creating thread lives. */
void openers_find(const struct uverbs_nodes *nodes,
		  const struct processes *before, struct processes *openers,
		  struct strings *unseen)
{
	struct thread_owners owners = {};
	struct strings unnamed = {};

	vec_for_each(node, nodes)
		if (!ask_kernel(node->device, &owners, openers))
			strings_add(&unnamed, xstrdup(node->device));
	thread_owners_free(&owners);
	if (unnamed.len && !search_proc(nodes, &unnamed, before, openers))
		strings_add(
			unseen,
			xstrdup("which of other users' processes hold the devices"));
	strings_free(&unnamed);
}
