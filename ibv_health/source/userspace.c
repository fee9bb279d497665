// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* For the recorder: who has the devices open, what they run, and EFA's table. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "source/efa.h"
#include "source/errand.h"
#include "source/folding.h"
#include "source/openers.h"
#include "source/process.h"
#include "source/uverbs.h"

/* It changes whenever any device is opened or closed. */
#define OPEN_FILES "/sys/module/ib_uverbs/refcnt"

enum {
	SLOWLY_MS = 10 * 1000,
	/* Without OPEN_FILES, looking takes one part in so many of the time. */
	TIME_SHARE = 1000,
	/* However users open and close the devices, it takes at most this part. */
	BUSY_SHARE = 10,
	CREDIT_MS = 30 * 1000,
	/* A longer rest than this may hide a job's step. */
	LONG_REST_MS = 5000,
	/* Plug-ins are loaded late. Reading maps stalls the process, so it ends. */
	YOUNG_MS = 60 * 1000,
	/* Of CPU in one look, or one user's huge maps would keep all others waiting. */
	OWNER_READING_MS = 500,
};

/* The source runs on one thread at a time. */
static struct {
	struct uverbs_nodes nodes;
	struct processes openers; /* by pid */
	struct shares shares;
	struct share efa_share;
	struct number open_files;
	bool unsettled; /* an open device may not have had its context yet */
	uint64_t slow_ms, look_ms; /* deadlines */
	uint64_t paid_ms; /* when the looks so far have had their BUSY_SHARE */
} watch;

static const struct field efa_extract_fields[] = {
	FIELD(efa_extract, device),
	CONSTANT(efa_extract, step),
	FIELD(efa_extract, sent),
	FIELD(efa_extract, has_counts),
	FIELD(efa_extract, versions),
	FIELD(efa_extract, opens.all),
	FIELD(efa_extract, opens.unreported),
	FIELD(efa_extract, opens.invalid),
	{},
};

/* The counts only grow, so one that has to wait loses nothing but its time. */
static void take_counts(struct efa_extract *extract,
			const struct efa_table *table)
{
	struct efa_opens opens = efa_count_opens(table);
	struct strings versions = {};
	size_t lines = !extract->has_counts || opens.all != extract->opens.all;

	vec_for_each(row, &table->rows) {
		if (!row->status)
			continue;
		lines += !strings_have(&extract->versions, row->version);
		strings_add(&versions, xstrdup(row->version));
	}
	if (share_take(&watch.efa_share, lines)) {
		extract->has_counts = table->read == EFA_READ;
		extract->opens = opens;
		strings_free(&extract->versions);
		strings_move(&extract->versions, &versions);
	}
	strings_free(&versions);
}

static void read_efa_tables(struct userspace *userspace)
{
	struct userspace old = { .efa = userspace->efa };

	memset(&userspace->efa, 0, sizeof(userspace->efa));
	vec_for_each(node, &watch.nodes) {
		struct device_setup setup = {};
		struct efa_extract *extract;

		if (!efa_read_table(node->device, &setup))
			continue;
		extract = vec_push(&userspace->efa);
		vec_for_each(was, &old.efa) {
			if (!text_equal(was->device, node->device))
				continue;
			*extract = *was;
			*was = (struct efa_extract){};
		}
		xreplace(&extract->device, node->device);
		extract->step = efa_step_name(efa_missing_step(&setup.efa));
		strings_free(&extract->sent);
		strings_move(&extract->sent, &setup.efa.sent);
		take_counts(extract, &setup.efa);
		sources_clear(FROM(EFA), &setup);
	}
	field_clear(&(struct field)LIST(userspace, efa, efa_extract_fields),
		    &old);
}

/* What was read of a process stays, and only its devices are new. */
static void carry_over(struct process *now, struct processes *old)
{
	struct process *was = processes_find(old, now->pid), fresh = *now;

	if (!was) {
		now->found_ms = clock_ms(CLOCK_MONOTONIC);
		return;
	}
	*now = *was;
	strings_free(&now->devices);
	now->devices = fresh.devices;
	*was = (struct process){ .pid = now->pid };
}

/* A crowd of processes must not become a crowd of questions to a directory service. */
static void identify(struct process *opener)
{
	process_identify(opener);
	vec_for_each(other, &watch.openers) {
		if (other != opener && other->command &&
		    number_same(other->uid, opener->uid)) {
			opener->user = xstrdup(other->user);
			return;
		}
	}
	process_name_user(opener);
}

static void find_libraries(void *process)
{
	process_find_libraries(process);
}

static void examine_libraries(void *process)
{
	process_examine_libraries(process);
}

static void free_process(void *process)
{
	fields_clear(process_fields, process);
	free(process);
}

/*
 * One that is ending loses its mappings before its files, so these only add.
 * Returns false if it, or another of its owner's, gives no answer.
 */
static bool read_libraries(struct process *opener, const char *owner)
{
	struct process *found = xcalloc(1, sizeof(*found));
	bool is_news;

	found->pid = opener->pid;
	if (!errand_run(owner, find_libraries, free_process, found))
		return false;
	is_news = process_lacks_libraries(opener, found);
	process_add_libraries(opener, found);
	if (is_news && !errand_run(format_path("files of %s", owner),
				   examine_libraries, free_process, found))
		return true;
	process_add_libraries(opener, found);
	free_process(found);
	return true;
}

static uint64_t cpu_ns(void)
{
	return clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Returns what could not be seen, or NULL. What is put off is read in a later look. */
static const char *follow_libraries(struct process *opener)
{
	struct share *share = share_of(&watch.shares, opener);
	uint64_t began_ns = cpu_ns();
	bool answered;

	if (share->reading_ns > OWNER_READING_MS * 1000000ULL ||
	    (opener->read == PROCESS_READ &&
	     !deadline_left(opener->found_ms + YOUNG_MS)))
		return NULL;
	answered = read_libraries(opener, share->owner);
	share->reading_ns += cpu_ns() - began_ns;
	if (!answered)
		return "the libraries of a process that gave no answer";
	if (opener->read != PROCESS_READ && opener->command &&
	    process_exists(opener))
		return "the libraries of other users' processes";
	return NULL;
}

static void read_openers(struct userspace *userspace)
{
	struct processes old = watch.openers;

	watch.openers = (struct processes){};
	strings_free(&userspace->unseen);
	openers_find(&watch.nodes, &old, &watch.openers, &userspace->unseen);
	vec_for_each(opener, &watch.openers)
		carry_over(opener, &old);
	processes_free(&old);

	vec_for_each(share, &watch.shares)
		share->reading_ns = 0;
	vec_for_each(opener, &watch.openers) {
		const char *unseen;

		if (!opener->command && !opener->uid.known)
			identify(opener);
		unseen = follow_libraries(opener);
		if (unseen && !strings_have(&userspace->unseen, unseen))
			strings_add(&userspace->unseen, xstrdup(unseen));
	}
	folding_update(&watch.shares, &watch.openers, userspace);
	userspace->looked = true;
}

static void list_nodes(const struct read_context *ctx)
{
	vec_for_each(node, &watch.nodes)
		fields_clear(uverbs_node_fields, node);
	vec_free(&watch.nodes);
	uverbs_list(ctx->selection, true, &watch.nodes);
}

/* Returns the CPU time since then, in microseconds. */
static uint64_t charge(uint64_t began_ns)
{
	uint64_t used_us = (cpu_ns() - began_ns) / 1000;

	watch.paid_ms = MAX(watch.paid_ms, deadline_after(0)) +
			used_us * BUSY_SHARE / 1000;
	return used_us;
}

/* OPEN_FILES misses the end of a job's step if the next has already begun. */
static bool any_has_ended(void)
{
	uint64_t began_ns = watch.openers.len ? cpu_ns() : 0;
	bool any = false;

	vec_for_each(opener, &watch.openers)
		any = any || (opener->command && !process_exists(opener));
	if (began_ns)
		charge(began_ns);
	return any;
}

/* EFA comes first, so that no open is counted before its holder is seen. */
static void look(struct userspace *userspace)
{
	uint64_t began_ns = cpu_ns();

	read_efa_tables(userspace);
	read_openers(userspace);
	watch.look_ms = deadline_after(
		MIN(charge(began_ns) * TIME_SHARE / 1000, SLOWLY_MS));
	if (deadline_left(watch.paid_ms) > CREDIT_MS + LONG_REST_MS)
		strings_add(
			&userspace->unseen,
			xstrdup("holders that came and went quickly, among so many processes"));
}

static void read_userspace(struct read_context *ctx)
{
	struct userspace *userspace = &ctx->host->userspace;
	bool slowly = !deadline_left(watch.slow_ms), changed, due;
	struct number open_files;

	if (deadline_left(watch.paid_ms) > CREDIT_MS)
		return;
	open_files = read_number(NULL, OPEN_FILES);
	changed = !number_same(open_files, watch.open_files) || any_has_ended();
	/* One process may close a device just as another opens it. */
	due = open_files.known ?
		      slowly && (watch.openers.len || userspace->unseen.len ||
				 userspace->left_out.len) :
		      !deadline_left(watch.look_ms);
	if (changed || slowly) {
		watch.slow_ms = deadline_after(SLOWLY_MS);
		list_nodes(ctx);
	}
	if (changed || due || watch.unsettled)
		look(userspace);
	else if (slowly)
		read_efa_tables(userspace);
	watch.open_files = open_files;
	watch.unsettled = changed;
}

const struct source source_userspace = {
	.read = read_userspace,
	.fields = FIELDS(FIELD(host, userspace.looked),
			 FIELD(host, userspace.unseen),
			 FIELD(host, userspace.left_out),
			 LIST(host, userspace.kinds, process_fields),
			 LIST(host, userspace.efa, efa_extract_fields)),
};
