// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What names tell of a process: the libraries above verbs, and its job. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "model/software.h"

#define DIGITS "0123456789"
#define UID_CHARACTERS DIGITS "abcdef-_"

/* The first that matches. Python wheels put "-HASH" before ".so". */
static const struct family {
	const char *name, *file, *dir;
	bool file_has_release;
} families[] = {
	{ "libfabric", "libfabric[.-]*", "libfabric", false },
	{ "ucx", "libucp[.-]*", "ucx", false },
	{ "nccl-net", "lib[nr]ccl-net*", "aws-ofi-nccl", false },
	{ "nccl", "libnccl.so*", "nccl", true },
	{ "rccl", "librccl.so*", "rccl", false },
};

static const struct family *family_of(const char *path)
{
	const char *file = basename(path);

	for (size_t i = 0; strstr(file, ".so") && i < ARRAY_SIZE(families); i++)
		if (!fnmatch(families[i].file, file, 0))
			return &families[i];
	return NULL;
}

const char *software_family(const char *path)
{
	const struct family *family = family_of(path);

	return family ? family->name : NULL;
}

/* The length of "1.22.0" at the start of text; 0 without a dot in it. */
static size_t version_length(const char *text)
{
	size_t len =
		isdigit((unsigned char)*text) ? strspn(text, DIGITS ".") : 0;

	while (len && text[len - 1] == '.')
		len--;
	return memchr(text, '.', len) ? len : 0;
}

/* As modules and Spack lay them out: "ucx/1.15.0/lib" or "ucx-1.15.0-HASH/lib". */
static char *version_of_dir(const char *path, const char *name)
{
	for (const char *at = path; (at = strchr(at, '/'));) {
		const char *rest = text_after(++at, name);

		if (rest && *rest && strchr("-_/", *rest++) &&
		    version_length(rest))
			return xstrndup(rest, version_length(rest));
	}
	return NULL;
}

char *software_version(const char *path)
{
	const struct family *family = family_of(path);
	const char *suffix = strstr(basename(path), ".so.");
	size_t len;
	char *release;

	suffix = suffix ? suffix + strlen(".so.") : "";
	len = strcmp(suffix, "0.0.0") ? version_length(suffix) : 0;
	if (len && family->file_has_release)
		return xstrndup(suffix, len);
	release = version_of_dir(path, family->dir);
	return release || !len ? release :
				 xasprintf("so.%.*s", (int)len, suffix);
}

/* "/job_4242/", in both versions of cgroups; or any other name for a job. */
static char *slurm_job(const char *cgroups)
{
	const char *job = strstr(cgroups, "slurm");
	const char *scope = strstr(cgroups, "slurmstepd.scope/");
	size_t len;

	job = job ? strstr(job, "/job_") : NULL;
	if (job) {
		job += strlen("/job_");
		len = strspn(job, DIGITS);
	} else if (scope) {
		job = strchr(scope, '/') + 1;
		len = strcspn(job, "/\n");
		len = text_after(job + len, "/step_") ? len : 0;
	} else {
		return NULL;
	}
	return len ? xstrndup(job, len) : NULL;
}

/* "/podUID/", or under systemd "-podUID.slice" with "_" for each "-". */
static char *pod(const char *cgroups)
{
	for (const char *at = strstr(cgroups, "kubepods");
	     at && (at = strstr(at + 1, "pod"));) {
		size_t len = strspn(at + strlen("pod"), UID_CHARACTERS);
		char *uid;

		if (len < 32 || len > 36)
			continue;
		uid = xstrndup(at + strlen("pod"), len);
		for (char *c = uid; (c = strchr(c, '_'));)
			*c = '-';
		return uid;
	}
	return NULL;
}

char *software_job(const char *cgroups, const char **scheduler)
{
	char *job = slurm_job(cgroups);

	*scheduler = job ? "slurm" : NULL;
	if (!job && (job = pod(cgroups)))
		*scheduler = "kubernetes";
	return job;
}

const char *software_job_noun(const char *scheduler)
{
	return text_equal(scheduler, "kubernetes") ? "pod" : "job";
}
