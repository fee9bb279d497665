// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* For the recorder: who has the devices open, what they run, and EFA's table. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/efa.h"
#include "source/openers.h"
#include "source/process.h"
#include "source/uverbs.h"

/* It changes whenever any device is opened or closed. */
#define OPEN_FILES "/sys/module/ib_uverbs/refcnt"

enum {
	SLOWLY_MS = 10 * 1000,
	/* Without OPEN_FILES, looking takes one part in so many of the time. */
	TIME_SHARE = 1000,
	/* Plug-ins are loaded late. Reading maps stalls the process, so it ends. */
	YOUNG_MS = 60 * 1000,
};

/* The source runs on one thread at a time. */
static struct {
	struct uverbs_nodes nodes;
	struct number open_files;
	bool unsettled; /* an open device may not have had its context yet */
	uint64_t slow_ms, look_ms; /* deadlines */
} watch;

static const struct field efa_version_fields[] = {
	FIELD(efa_version, device),
	FIELD(efa_version, version),
	{},
};

static void read_efa_versions(struct userspace *userspace)
{
	char value[HOSTFS_VALUE_SIZE];

	field_clear(&(struct field)LIST(userspace, efa_versions,
					efa_version_fields),
		    userspace);
	vec_for_each(node, &watch.nodes) {
		struct device_setup setup = {};

		if (!hostfs_read(NULL,
				 format_path(SYS_CLASS_INFINIBAND
					     "/%s/host_info/versions",
					     node->device),
				 value))
			efa_parse_rows(value, &setup.efa);
		vec_for_each(row, &setup.efa.rows)
			if (row->status)
				*vec_push(&userspace->efa_versions) =
					(struct efa_version){
						xstrdup(node->device),
						xstrdup(row->version)
					};
		sources_clear(FROM(EFA), &setup);
	}
}

/* What was read of a process stays, and only its devices are new. */
static void carry_over(struct process *now, struct processes *old)
{
	vec_for_each(was, old) {
		struct process fresh = *now;

		if (was->pid != now->pid)
			continue;
		*now = *was;
		strings_free(&now->devices);
		now->devices = fresh.devices;
		*was = (struct process){};
		return;
	}
	now->found_ms = clock_ms(CLOCK_MONOTONIC);
}

static void read_openers(struct read_context *ctx)
{
	struct userspace *userspace = &ctx->host->userspace;
	struct processes old = userspace->openers;
	bool refused = false;

	userspace->openers = (struct processes){};
	strings_free(&userspace->unseen);
	openers_find(&watch.nodes, &old, &userspace->openers,
		     &userspace->unseen);
	vec_for_each(opener, &userspace->openers) {
		carry_over(opener, &old);
		if (!opener->command && !opener->uid.known)
			process_identify(opener);
	}
	vec_for_each(gone, &old)
		fields_clear(process_fields, gone);
	vec_free(&old);
	userspace->looked = true;

	vec_for_each(opener, &userspace->openers) {
		if (deadline_left(opener->found_ms + YOUNG_MS))
			process_find_libraries(opener);
		refused |= opener->read != PROCESS_READ && opener->command;
	}
	if (refused)
		strings_add(&userspace->unseen,
			    xstrdup("the libraries of other users' processes"));
}

static void list_nodes(const struct read_context *ctx)
{
	vec_for_each(node, &watch.nodes)
		fields_clear(uverbs_node_fields, node);
	vec_free(&watch.nodes);
	uverbs_list(ctx->selection, true, &watch.nodes);
}

static uint64_t thread_cpu_us(void)
{
	return clock_ns(CLOCK_THREAD_CPUTIME_ID) / 1000;
}

/* OPEN_FILES misses the end of a job's step if the next has already begun. */
static bool any_has_ended(const struct processes *openers)
{
	vec_for_each(opener, openers)
		if (opener->command &&
		    !hostfs_exists(NULL, format_path("/proc/%u", opener->pid)))
			return true;
	return false;
}

static void read_userspace(struct read_context *ctx)
{
	struct userspace *userspace = &ctx->host->userspace;
	struct number open_files = read_number(NULL, OPEN_FILES);
	bool changed = !number_same(open_files, watch.open_files) ||
		       any_has_ended(&userspace->openers);
	bool slowly = !deadline_left(watch.slow_ms);
	/* One process may close a device just as another opens it. */
	bool due = open_files.known ? slowly && (userspace->openers.len ||
						 userspace->unseen.len) :
				      !deadline_left(watch.look_ms);
	uint64_t began_us;

	if (changed || slowly) {
		watch.slow_ms = deadline_after(SLOWLY_MS);
		list_nodes(ctx);
	}
	if (changed || due || watch.unsettled) {
		began_us = thread_cpu_us();
		read_openers(ctx);
		watch.look_ms = deadline_after(
			MIN((thread_cpu_us() - began_us) * TIME_SHARE / 1000,
			    SLOWLY_MS));
	}
	if (changed || due || watch.unsettled || slowly)
		read_efa_versions(userspace);
	watch.open_files = open_files;
	watch.unsettled = changed;
}

const struct source source_userspace = {
	.read = read_userspace,
	.fields = FIELDS(
		FIELD(host, userspace.looked), FIELD(host, userspace.unseen),
		LIST(host, userspace.openers, process_fields),
		LIST(host, userspace.efa_versions, efa_version_fields)),
};
