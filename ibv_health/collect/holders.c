// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Finds the processes that hold each device: one isolated job a process. */
#include "base/text.h"
#include "collect/holders.h"
#include "collect/process.h"
#include "hostio/hostfs.h"
#include "source/values.h"

static int compare_pids(const void *a, const void *b)
{
	const struct process *x = a, *y = b;

	return (x->pid > y->pid) - (x->pid < y->pid);
}

static void list_processes(struct versions *versions)
{
	struct strings names = {};
	int err = hostfs_list(NULL, "/proc", &names);

	vec_for_each(name, &names) {
		struct number pid = value_number(*name);

		if (pid.known && pid.value <= INT32_MAX && **name != '0')
			vec_push(&versions->processes)->pid = pid.value;
	}
	strings_free(&names);
	vec_sort(&versions->processes, compare_pids);

	if (!err && versions->processes.len)
		versions->uninspected = number_of(0);
	else if (hostfs_is_live())
		strings_add(&versions->problems,
			    xasprintf("cannot list the processes: %s",
				      err ? strerror(err) :
					    "/proc is not mounted"));
}

static void run_job(void *context, size_t index, struct job *job)
{
	const struct versions *versions = context;

	process_read(versions, versions->processes.at[index].pid, job);
}

static void receive(void *context, size_t index, struct wire *wire)
{
	struct versions *versions = context;

	wire_process(wire, &versions->processes.at[index]);
}

static void keep_holders(struct versions *versions,
			 const enum job_status *statuses)
{
	size_t kept = 0, late = 0;
	uint32_t first_late = 0;

	vec_for_each(process, &versions->processes) {
		if (*statuses++ != JOB_DONE && !late++)
			first_late = process->pid;
		versions->uninspected.value += process->read == PROCESS_STUCK ||
					       process->read == PROCESS_DENIED;
		if (process->devices.len && process->read != PROCESS_ABSENT)
			versions->processes.at[kept++] = *process;
		else
			process_free(process);
	}
	versions->processes.len = kept;
	if (late)
		strings_add(
			&versions->problems,
			xasprintf(
				"could not read all of %zu process%s in time, starting with pid %u",
				late, late == 1 ? "" : "es", first_late));
}

/* The kernel forgets a creator when its thread ends: that may be this one. */
static struct number has_inherited(const struct device_software *software,
				   uint32_t pid)
{
	vec_for_each(creator, &software->creators)
		if (*creator == pid)
			return number_of(false);
	if (software->creators.len &&
	    number_is(software->contexts, software->creators.len))
		return number_of(true);
	return NUMBER_UNKNOWN;
}

void holders_collect(struct versions *versions, uint64_t timeout_ms)
{
	struct jobs jobs = { 0, versions, run_job, receive };
	enum job_status *statuses;

	list_processes(versions);
	jobs.count = versions->processes.len;
	statuses = xcalloc(jobs.count, sizeof(*statuses));
	isolate_run(&jobs, timeout_ms, statuses);
	keep_holders(versions, statuses);
	free(statuses);

	vec_for_each(process, &versions->processes) {
		vec_for_each(device, &process->devices) {
			struct device_software *software =
				&versions->software[*device];

			*vec_push(&software->holders) = (struct holder){
				process, has_inherited(software, process->pid)
			};
		}
	}
}
