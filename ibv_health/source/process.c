// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads one process from /proc. */
#include <errno.h>
#include <pwd.h>
#include <unistd.h>

#include "base/text.h"
#include "model/scheduler.h"
#include "source/library_files.h"
#include "source/maps.h"
#include "source/process.h"
#include "source/values.h"

#define PF_KTHREAD 0x00200000

static const struct field mapped_library_fields[] = {
	FIELD(mapped_library, path),	    FIELD(mapped_library, release),
	FIELD(mapped_library, replaced),    FIELD(mapped_library, patched),
	CONSTANT(mapped_library, provider), {},
};

const struct field process_fields[] = {
	FIELD(process, read),
	FIELD(process, late),
	FIELD(process, pid),
	FIELD(process, parent),
	FIELD(process, found_ms),
	FIELD(process, command),
	FIELD(process, user),
	FIELD(process, uid),
	FIELD(process, inner_pid),
	FIELD(process, other_mounts),
	FIELD(process, job),
	CONSTANT(process, scheduler),
	FIELD(process, devices),
	LIST(process, libraries, mapped_library_fields),
	LIST(process, providers, mapped_library_fields),
	LIST(process, stack,
	     FIELDS(FIELD(stack_library, version), FIELD(stack_library, path),
		    CONSTANT(stack_library, family))),
	LIST(process, groups,
	     FIELDS(FIELD(holder_group, device), FIELD(holder_group, pid),
		    FIELD(holder_group, most))),
	{},
};

/* Returns how many numbers a line of status has, with its first and last. */
static size_t status_numbers(const char *status, const char *key,
			     struct number *first, struct number *last)
{
	const char *line = status ? strstr(status, key) : NULL;
	char *copy, *word, *rest;
	size_t count = 0;

	if (!line)
		return 0;
	line += strlen(key);
	copy = xstrndup(line, strcspn(line, "\n"));
	for (word = strtok_r(copy, " \t", &rest); word;
	     word = strtok_r(NULL, " \t", &rest)) {
		*last = value_number(word);
		if (!count++)
			*first = *last;
	}
	free(copy);
	return count;
}

/* False for the kernel's threads and for zombies, which have no files. */
static bool can_have_files(const struct hostdir *dir)
{
	char value[HOSTFS_VALUE_SIZE], *rest, *word = NULL;
	int err = hostfs_read(dir, "stat", value);

	if (err)
		return err != ENOENT && err != ESRCH;
	rest = strrchr(value, ')');
	if (!rest)
		return true;
	if (!strncmp(rest, ") Z", 3))
		return false;
	/* The flags are the seventh field after the name. */
	for (int i = 0; i <= 7; i++)
		word = strsep(&rest, " ");
	return !word || !(value_number(word).value & PF_KTHREAD);
}

/* A process whose first thread has ended shows its files under another. */
static bool open_live_thread(uint32_t pid, struct hostdir *dir)
{
	char *path = format_path("/proc/%u", pid);
	struct strings threads = {};
	struct hostdir tasks;
	bool found = !hostfs_open_dir(NULL, path, dir);

	if (!found || can_have_files(dir))
		return found;
	found = false;
	if (!hostfs_open_dir(dir, "task", &tasks))
		hostfs_list(&tasks, ".", &threads);
	for (size_t i = 0; i < threads.len && !found; i++) {
		hostfs_close_dir(dir);
		found = !hostfs_open_dir(&tasks, threads.at[i], dir) &&
			can_have_files(dir);
	}
	strings_free(&threads);
	hostfs_close_dir(&tasks);
	return found;
}

static struct number in_other_mounts(const struct hostdir *dir)
{
	char *theirs = hostfs_link_target(dir, "ns/mnt");
	char *ours = hostfs_link_target(NULL, "/proc/self/ns/mnt") ?:
			     hostfs_link_target(NULL, "/proc/1/ns/mnt");
	struct number other = theirs && ours ?
				      number_of(!text_equal(theirs, ours)) :
				      NUMBER_UNKNOWN;

	free(theirs);
	free(ours);
	return other;
}

/* Never cmdline: arguments may hold secrets. */
static void read_identity(const struct hostdir *dir, struct process *process)
{
	char *status = hostfs_read_text(dir, "status", HOSTFS_TEXT_SIZE);
	char *cgroups = hostfs_read_text(dir, "cgroup", HOSTFS_TEXT_SIZE);
	struct number first, last;

	process->command = hostfs_read_string(dir, "comm");
	status_numbers(status, "\nUid:", &process->uid, &last);
	if (status_numbers(status, "\nNSpid:", &first, &last) > 1)
		process->inner_pid = last;
	status_numbers(status, "\nPPid:", &process->parent, &last);
	process->other_mounts = in_other_mounts(dir);
	if (cgroups)
		process->job = scheduler_find_job(cgroups, &process->scheduler);
	free(cgroups);
	free(status);
}

static void read_libraries(const struct hostdir *dir, struct process *process)
{
	char *maps = hostfs_read_text(dir, "maps", MAPS_MAX_SIZE);

	if (!maps)
		return;
	maps_find_libraries(maps, process);
	free(maps);
	process->read = PROCESS_READ;
}

static char *user_name(uint64_t uid)
{
	struct passwd entry, *found = NULL;
	char buf[16384], *text;
	FILE *file;

	if (hostfs_is_live()) {
		getpwuid_r(uid, &entry, buf, sizeof(buf), &found);
		return found ? xstrdup(found->pw_name) : NULL;
	}
	text = hostfs_read_text(NULL, "/etc/passwd", HOSTFS_TEXT_SIZE);
	file = text ? fmemopen(text, strlen(text), "r") : NULL;
	if (file) {
		while (!fgetpwent_r(file, &entry, buf, sizeof(buf), &found) &&
		       found->pw_uid != uid)
			;
		fclose(file);
	}
	free(text);
	return found ? xstrdup(found->pw_name) : NULL;
}

void process_identify(struct process *process)
{
	struct hostdir dir;

	if (open_live_thread(process->pid, &dir))
		read_identity(&dir, process);
	hostfs_close_dir(&dir);
}

void process_name_user(struct process *process)
{
	if (process->uid.known)
		process->user = user_name(process->uid.value);
}

/* A stuck process blocks its maps, and a directory service blocks names. */
static void read_holder(struct read_context *ctx, const struct hostdir *dir)
{
	struct process *process = ctx->process;

	read_identity(dir, process);
	ctx->publish(ctx);
	read_libraries(dir, process);
	ctx->publish(ctx);
	library_files_examine(dir, process);
	ctx->publish(ctx);
	process_name_user(process);
	if (!can_have_files(dir))
		process->read = PROCESS_ABSENT;
}

static void find_devices(const struct uverbs_nodes *nodes,
			 struct node_views *views, const struct hostdir *dir,
			 struct process *process)
{
	if (!open_files_find_devices(nodes, dir, process) ||
	    (views && hostfs_is_live() &&
	     !open_files_infer_devices(nodes, views, dir, process)))
		process->read = PROCESS_FILES_READ;
	else if (can_have_files(dir))
		process->read = PROCESS_DENIED;
}

void process_find_devices(const struct uverbs_nodes *nodes,
			  struct node_views *views, struct process *process)
{
	struct hostdir dir;

	process->read = PROCESS_ABSENT;
	if (open_live_thread(process->pid, &dir))
		find_devices(nodes, views, &dir, process);
	hostfs_close_dir(&dir);
}

void process_find_libraries(struct process *process)
{
	struct hostdir dir;

	if (open_live_thread(process->pid, &dir))
		read_libraries(&dir, process);
	hostfs_close_dir(&dir);
}

void process_examine_libraries(struct process *process)
{
	struct hostdir dir;

	if (open_live_thread(process->pid, &dir))
		library_files_examine(&dir, process);
	hostfs_close_dir(&dir);
}

static int compare_pids(const void *a, const void *b)
{
	const struct process *x = a, *y = b;

	return ORDER(x->pid, y->pid);
}

int processes_list(struct processes *processes)
{
	struct strings names = {};
	int err = hostfs_list(NULL, "/proc", &names);

	vec_for_each(name, &names) {
		struct number pid = value_number(*name);

		if (pid.known && pid.value <= INT32_MAX && **name != '0')
			vec_push(processes)->pid = pid.value;
	}
	strings_free(&names);
	vec_sort(processes, compare_pids);
	return err;
}

void processes_free(struct processes *processes)
{
	vec_for_each(process, processes)
		fields_clear(process_fields, process);
	vec_free(processes);
}

bool process_exists(const struct process *process)
{
	return hostfs_exists(NULL, format_path("/proc/%u", process->pid));
}

static void read_process(struct read_context *ctx)
{
	struct process *process = ctx->process;
	struct hostdir dir;

	process->read = PROCESS_ABSENT;
	if (open_live_thread(process->pid, &dir))
		find_devices(&ctx->host->process_nodes, NULL, &dir, process);
	if (process->read == PROCESS_FILES_READ && process->devices.len)
		read_holder(ctx, &dir);
	hostfs_close_dir(&dir);
}

const struct source source_process = { .read = read_process,
				       .fields = process_fields };
