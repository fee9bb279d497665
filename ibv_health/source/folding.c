// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Folds the holders of the devices into few entries, and gives each owner a share. */
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "model/scheduler.h"
#include "source/folding.h"
#include "source/process.h"

/* ibv_health-record(8) states these. */
enum {
	BURST_LINES = 2048,
	LINE_MS = 2000,
	MAX_KINDS_OF_OWNER = 128,
	MAX_KINDS = 1024,
	MAX_GROUPS = 8192,
	MAX_LEFT_OUT = 64,
	/* Or saying so would itself fill the record. */
	LEFT_OUT_MS = 60 * 1000,
};

struct fold {
	struct processes *kinds;
	size_t groups;
};

/*
 * A user may have many jobs, and with subordinate ids thousands of uids without a
 * name. Pods share their uids.
 */
static bool is_its_users(const struct process *process)
{
	return process->user && !scheduler_has_pods(process->scheduler);
}

static char *name_owner(const struct process *process)
{
	if (is_its_users(process))
		return xasprintf("user %s", process->user);
	if (process->job)
		return xasprintf("%s %s", scheduler_noun(process->scheduler),
				 process->job);
	return xstrdup("users without a name");
}

bool share_take(struct share *share, size_t lines)
{
	uint64_t now_ms = clock_ms(CLOCK_MONOTONIC);

	if (share->paid_ms >= now_ms + (uint64_t)BURST_LINES * LINE_MS)
		return false;
	share->paid_ms = MAX(share->paid_ms, now_ms) + lines * LINE_MS;
	return true;
}

struct share *share_of(struct shares *shares, const struct process *process)
{
	char *owner = name_owner(process);

	vec_for_each(share, shares) {
		if (!strcmp(share->owner, owner)) {
			free(owner);
			return share;
		}
	}
	vec_push(shares)->owner = owner;
	return &shares->at[shares->len - 1];
}

static bool same_text(const char *a, const char *b)
{
	return a ? text_equal(a, b) : !b;
}

static bool same_owner(const struct process *a, const struct process *b)
{
	if (is_its_users(a) || is_its_users(b))
		return is_its_users(a) && is_its_users(b) &&
		       !strcmp(a->user, b->user);
	return same_text(a->job, b->job);
}

static struct process *find_kind(struct fold *fold, struct share *share,
				 const struct process *process)
{
	size_t owned = 0;
	struct process *kind;

	vec_for_each(it, fold->kinds) {
		if (!same_owner(it, process))
			continue;
		if (number_same(it->uid, process->uid) &&
		    same_text(it->job, process->job) &&
		    same_text(it->command, process->command) &&
		    process_libraries_agree(it, process))
			return it;
		owned++;
	}
	if (owned >= MAX_KINDS_OF_OWNER || fold->kinds->len >= MAX_KINDS ||
	    !share_take(share, 0))
		return NULL;
	kind = vec_push(fold->kinds);
	*kind = (struct process){ .command = xstrdup(process->command),
				  .user = xstrdup(process->user),
				  .uid = process->uid,
				  .job = xstrdup(process->job),
				  .scheduler = process->scheduler };
	process_add_libraries(kind, process);
	return kind;
}

static struct holder_group *find_group(const struct process *kind,
				       const char *device)
{
	vec_for_each(group, &kind->groups)
		if (!strcmp(group->device, device))
			return group;
	return NULL;
}

/* Returns whether all of it is in the record. */
static bool add_process(struct fold *fold, struct share *share,
			const struct process *process)
{
	struct process *kind = find_kind(fold, share, process);
	bool whole = true;

	if (!kind)
		return false;
	if (process_lacks_libraries(kind, process)) {
		whole = share_take(share, kind->groups.len);
		if (whole)
			process_add_libraries(kind, process);
	}
	vec_for_each(device, &process->devices) {
		struct holder_group *group = find_group(kind, *device);

		if (!group && fold->groups < MAX_GROUPS &&
		    share_take(share, 1)) {
			fold->groups++;
			group = vec_push(&kind->groups);
			group->device = xstrdup(*device);
			group->pid = process->pid;
		}
		if (group)
			group->count++;
		else
			whole = false;
	}
	return whole;
}

static void settle_kind(struct shares *shares, struct process *kind)
{
	struct share *share = share_of(shares, kind);

	vec_remove_if(group, &kind->groups, !group->count, free(group->device));
	vec_for_each(group, &kind->groups) {
		if (group->count > group->most &&
		    (!group->most || share_take(share, 1)))
			group->most = group->count;
		group->count = 0;
	}
}

void folding_update(struct shares *shares, const struct processes *openers,
		    struct userspace *userspace)
{
	struct fold fold = { .kinds = &userspace->kinds };

	vec_for_each(kind, fold.kinds)
		fold.groups += kind->groups.len;
	vec_for_each(process, openers) {
		struct share *share = share_of(shares, process);

		if (!add_process(&fold, share, process))
			share->left_out_ms = deadline_after(LEFT_OUT_MS);
	}
	vec_for_each(kind, fold.kinds)
		settle_kind(shares, kind);
	vec_remove_if(kind, fold.kinds, !kind->groups.len,
		      fields_clear(process_fields, kind));

	strings_free(&userspace->left_out);
	vec_for_each(share, shares)
		if (deadline_left(share->left_out_ms) &&
		    userspace->left_out.len < MAX_LEFT_OUT)
			strings_add(&userspace->left_out,
				    xstrdup(share->owner));
	vec_remove_if(share, shares,
		      !deadline_left(MAX(share->paid_ms, share->left_out_ms)),
		      free(share->owner));
}
