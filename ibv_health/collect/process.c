// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads one process from /proc, without opening any file that it has open. */
#include <errno.h>
#include <pwd.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/text.h"
#include "collect/process.h"
#include "hostio/hostfs.h"
#include "source/maps.h"
#include "source/values.h"

#define TEXT_MAX_SIZE (1 << 20)
#define PF_KTHREAD 0x00200000

static char *read_text(const struct hostdir *dir, const char *name,
		       size_t limit)
{
	char *text;
	size_t len;

	return hostfs_slurp(dir, name, limit, FILE_NO_TIMEOUT, &text, &len) ?
		       NULL :
		       text;
}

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

struct number process_of_thread(uint32_t tid)
{
	char *path = xasprintf("/proc/%u/status", tid);
	char *status = read_text(NULL, path, TEXT_MAX_SIZE);
	struct number pid = NUMBER_UNKNOWN, last;

	status_numbers(status, "\nTgid:", &pid, &last);
	free(status);
	free(path);
	return pid;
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
	char *path = xasprintf("/proc/%u", pid);
	struct strings threads = {};
	struct hostdir tasks;
	bool found = !hostfs_open_dir(NULL, path, dir);

	free(path);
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

static bool names_node(const char *target, const char *uverbs)
{
	const char *rest = uverbs ? text_after(basename(target), uverbs) : NULL;

	return rest && (!*rest || !strcmp(rest, " (deleted)"));
}

/*
 * A container may give a node another name, so its number decides. A saved
 * host has only the names. Other files are left alone: they may be on NFS.
 */
static struct number device_behind(const struct versions *versions,
				   const struct hostdir *fds, const char *fd,
				   const char *target)
{
	bool live = hostfs_is_live();
	struct stat st;

	if (!strstr(target, "/dev/") && !strstr(target, "/uverbs"))
		return NUMBER_UNKNOWN;
	if (live && (hostfs_stat(fds, fd, &st) || !S_ISCHR(st.st_mode)))
		return NUMBER_UNKNOWN;
	for (size_t i = 0; i < versions->host.devices.len; i++)
		if (live ? number_is(versions->software[i].node, st.st_rdev) :
			   names_node(target,
				      versions->host.devices.at[i].uverbs))
			return number_of(i);
	return NUMBER_UNKNOWN;
}

static void add_device(struct process *process, size_t device)
{
	vec_for_each(known, &process->devices)
		if (*known == device)
			return;
	*vec_push(&process->devices) = device;
}

static int read_files(const struct versions *versions,
		      const struct hostdir *dir, struct process *process)
{
	struct strings names = {};
	struct hostdir fds;
	int err = hostfs_open_dir(dir, "fd", &fds) ?:
			  hostfs_list(&fds, ".", &names);

	for (size_t i = 0; i < names.len && !err; i++) {
		struct number device = NUMBER_UNKNOWN;
		char *target;

		errno = 0;
		target = hostfs_link_target(&fds, names.at[i]);
		/* Root without CAP_SYS_PTRACE can list them, but no more. */
		if (target)
			device = device_behind(versions, &fds, names.at[i],
					       target);
		else if (errno == EACCES || errno == EPERM)
			err = errno;
		if (device.known)
			add_device(process, device.value);
		free(target);
	}
	strings_free(&names);
	hostfs_close_dir(&fds);
	return err;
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
	char *status = read_text(dir, "status", TEXT_MAX_SIZE);
	struct number first, last;

	process->command = hostfs_read_string(dir, "comm");
	status_numbers(status, "\nUid:", &process->uid, &last);
	if (status_numbers(status, "\nNSpid:", &first, &last) > 1)
		process->inner_pid = last;
	process->other_mounts = in_other_mounts(dir);
	free(status);
}

/* An upgrade may leave the old file, and only move the link to the new one. */
static bool link_has_moved(const struct hostdir *dir,
			   const struct mapped_library *library)
{
	const char *name = basename(library->path);
	char *path = xasprintf("root%.*slibibverbs.so.1",
			       (int)(name - library->path), library->path);
	char *target = text_after(name, "libibverbs.so.1.") ?
			       hostfs_link_name(dir, path) :
			       NULL;
	char *release = target ? maps_release(target) : NULL;
	bool moved = release && strcmp(target, name);

	free(release);
	free(target);
	free(path);
	return moved;
}

static void read_libraries(const struct hostdir *dir, struct process *process)
{
	char *maps = read_text(dir, "maps", MAPS_MAX_SIZE);

	if (!maps)
		return;
	maps_find_libraries(maps, &process->libraries);
	free(maps);
	vec_for_each(library, &process->libraries)
		library->replaced =
			library->replaced || link_has_moved(dir, library);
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
	text = read_text(NULL, "/etc/passwd", TEXT_MAX_SIZE);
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

/* The kernel names creators even to a user who may not look into them. */
static void add_created(const struct versions *versions,
			struct process *process)
{
	for (size_t i = 0; i < versions->host.devices.len; i++)
		vec_for_each(creator, &versions->software[i].creators)
			if (*creator == process->pid)
				add_device(process, i);
}

static void send_process(struct job *job, struct process *process)
{
	wire_process(job_wire(job), process);
	job_send(job);
}

/* A stuck process blocks its maps, and a directory service blocks names. */
static void read_holder(const struct hostdir *dir, struct process *process,
			struct job *job)
{
	read_identity(dir, process);
	send_process(job, process);
	if (process->read == PROCESS_FILES_READ) {
		read_libraries(dir, process);
		send_process(job, process);
	}
	if (process->uid.known)
		process->user = user_name(process->uid.value);
}

void process_read(const struct versions *versions, uint32_t pid,
		  struct job *job)
{
	struct process process = { .pid = pid, .read = PROCESS_ABSENT };
	struct hostdir dir;

	if (open_live_thread(pid, &dir)) {
		if (!read_files(versions, &dir, &process)) {
			process.read = PROCESS_FILES_READ;
		} else if (can_have_files(&dir)) {
			process.read = PROCESS_DENIED;
			add_created(versions, &process);
		}
		if (process.devices.len)
			read_holder(&dir, &process, job);
		if (process.devices.len && !can_have_files(&dir))
			process.read = PROCESS_ABSENT;
	}
	hostfs_close_dir(&dir);
	wire_process(job_wire(job), &process);
	process_free(&process);
}

void wire_process(struct wire *wire, struct process *process)
{
	wire_value(wire, &process->read);
	wire_string(wire, &process->command);
	wire_string(wire, &process->user);
	wire_value(wire, &process->uid);
	wire_value(wire, &process->inner_pid);
	wire_value(wire, &process->other_mounts);
	wire_vec(wire, &process->devices);
	vec_for_each(device, &process->devices)
		wire_value(wire, device);
	wire_vec(wire, &process->libraries);
	vec_for_each(library, &process->libraries) {
		wire_string(wire, &library->path);
		wire_string(wire, &library->release);
		wire_value(wire, &library->replaced);
	}
}
