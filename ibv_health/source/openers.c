// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the processes that opened the devices, at the least cost to the host. */
#include "base/text.h"
#include "hostio/netlink.h"
#include "source/openers.h"
#include "source/process.h"

static struct process *find_pid(const struct processes *processes, uint64_t pid)
{
	vec_for_each(process, processes)
		if (process->pid == pid)
			return process;
	return NULL;
}

static void add_opener(struct processes *openers, uint32_t pid,
		       const char *device)
{
	struct process *opener = find_pid(openers, pid);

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
static bool ask_kernel(const char *device, struct processes *openers)
{
	struct reply reply = {};
	bool whole = !netlink_contexts(device, &reply);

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
	const struct process *parent = find_pid(all, process->parent.value);

	return parent && strings_have(&parent->devices, device) &&
	       parent != process && number_same(parent->uid, process->uid);
}

/* When its creating thread ends, a process that we may not look into has closed nothing. */
static void assume_unchanged(struct process *process,
			     const struct processes *before)
{
	const struct process *was = find_pid(before, process->pid);

	for (size_t i = 0; was && i < was->devices.len; i++)
		if (!strings_have(&process->devices, was->devices.at[i]))
			strings_add(&process->devices,
				    xstrdup(was->devices.at[i]));
}

static void search_proc(const struct uverbs_nodes *nodes,
			const struct strings *devices,
			const struct processes *before,
			struct processes *openers, struct strings *unseen)
{
	struct processes all = {};
	bool hidden = processes_list(&all) || !find_pid(&all, 1);
	bool denied = false;

	vec_for_each(process, &all) {
		process_find_devices(nodes, process);
		denied |= process->read == PROCESS_DENIED;
		if (process->devices.len)
			process_identify(process);
		if (process->read == PROCESS_DENIED)
			assume_unchanged(process, before);
	}
	vec_for_each(process, &all)
		vec_for_each(device, &process->devices)
			if (strings_have(devices, *device) &&
			    !has_inherited(&all, process, *device))
				add_opener(openers, process->pid, *device);
	if (denied || (hidden && hostfs_is_live()))
		strings_add(
			unseen,
			xstrdup("which of other users' processes hold the devices"));
	vec_for_each(process, &all)
		fields_clear(process_fields, process);
	vec_free(&all);
}

/* Linux names creators since 5.14, and only while the creating thread lives. */
void openers_find(const struct uverbs_nodes *nodes,
		  const struct processes *before, struct processes *openers,
		  struct strings *unseen)
{
	struct strings unnamed = {};

	vec_for_each(node, nodes)
		if (!ask_kernel(node->device, openers))
			strings_add(&unnamed, xstrdup(node->device));
	if (unnamed.len)
		search_proc(nodes, &unnamed, before, openers, unseen);
	strings_free(&unnamed);
}
