// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Which job a process belongs to, as its cgroup tells. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/scheduler.h"

#define DIGITS "0123456789"
#define KUBERNETES "kubernetes"
#define MAX_JOB_LENGTH 40

/* A job's id follows so many slashes of the path, and then perhaps a prefix. */
static const struct layout {
	const char *scheduler, *glob;
	int slashes;
	const char *prefix, *characters;
} layouts[] = {
	/* From 26.05 on, the name is the job's SLUID. */
	{ "slurm", "/*slurmstepd.scope/*/step_*", 2, "job_",
	  DIGITS "sABCDEFGHIJKLMNOPQRSTUVWXYZ" },
	{ "slurm", "/*slurmstepd.scope/job_*", 2, "job_", DIGITS },
	{ "slurm", "/slurm*/uid_*/job_*", 3, "job_", DIGITS },
	{ "pbs", "/pbs_jobs.service/job*/*", 3, "", DIGITS "[]" },
	{ "lsf", "/lsf/*/job.*", 3, "job.", DIGITS "[]" },
};

static char *job_at(const char *path, const struct layout *layout)
{
	size_t len;

	if (fnmatch(layout->glob, path, FNM_PATHNAME | FNM_LEADING_DIR))
		return NULL;
	for (int i = 0; i < layout->slashes; i++)
		path = strchr(path, '/') + 1;
	path = text_after(path, layout->prefix) ?: path;
	len = strspn(path, layout->characters);
	return len && len <= MAX_JOB_LENGTH && strchr("/.", path[len]) ?
		       xstrndup(path, len) :
		       NULL;
}

/* The outermost counts: a job may make cgroups of any name inside its own. */
static char *batch_job(const char *path, const char **scheduler)
{
	for (; path; path = strchr(path + 1, '/')) {
		for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
			char *job = job_at(path, &layouts[i]);

			if (!job)
				continue;
			*scheduler = layouts[i].scheduler;
			return job;
		}
	}
	return NULL;
}

/*
 * "/podUID/", or under systemd "-podUID.slice" with "_" for each "-". Seen from another
 * pod's cgroup namespace, the path climbs only as far as it must.
 */
static char *pod(const char *path, const char **scheduler)
{
	for (const char *at =
		     text_after(path, "/../") ? path : strstr(path, "kubepods");
	     at && (at = strstr(at + 1, "pod"));) {
		size_t len = strspn(at + strlen("pod"), DIGITS "abcdef-_");
		char *uid;

		if (len < 32 || len > 36)
			continue;
		uid = xstrndup(at + strlen("pod"), len);
		for (char *c = uid; (c = strchr(c, '_'));)
			*c = '-';
		*scheduler = KUBERNETES;
		return uid;
	}
	return NULL;
}

static char *find_in_lines(const char *cgroups, const char **scheduler,
			   char *(*find)(const char *path,
					 const char **scheduler))
{
	char *copy = xstrdup(cgroups), *rest = copy, *line, *job = NULL;

	while (!job && (line = strsep(&rest, "\n"))) {
		char *path = strchr(line, '/'), *own;

		if (!path)
			continue;
		/* systemd lets a user name all that lies beneath this. */
		own = strstr(path, "/user@");
		if (own)
			*own = '\0';
		job = *path ? find(path, scheduler) : NULL;
	}
	free(copy);
	return job;
}

char *scheduler_find_job(const char *cgroups, const char **scheduler)
{
	*scheduler = NULL;
	return find_in_lines(cgroups, scheduler, batch_job) ?:
		       find_in_lines(cgroups, scheduler, pod);
}

void scheduler_print_cgroup(FILE *out, const char *scheduler, const char *job)
{
	if (!strcmp(scheduler, "slurm"))
		fprintf(out, "0::/slurmstepd.scope/%s/step_0\n", job);
	else if (!strcmp(scheduler, "pbs"))
		fprintf(out, "0::/pbs_jobs.service/jobs/%s\n", job);
	else if (!strcmp(scheduler, "lsf"))
		fprintf(out, "0::/lsf/cluster/job.%s\n", job);
	else
		fprintf(out, "0::/kubepods/pod%s\n", job);
}

bool scheduler_has_pods(const char *scheduler)
{
	return text_equal(scheduler, KUBERNETES);
}

const char *scheduler_noun(const char *scheduler)
{
	return scheduler_has_pods(scheduler) ? "pod" : "job";
}

bool scheduler_job_is(const char *job, const char *named)
{
	const char *rest = job && *job ? text_after(named, job) : NULL;

	return rest && (!*rest || *rest == '.');
}
