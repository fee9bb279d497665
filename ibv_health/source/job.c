// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The variables by which NCCL, UCX and libfabric choose their ports. A snapshot keeps
 * their values, and neither the environment nor the files that they are from.
 */
#include <pwd.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "source/read_context.h"

#define MAX_FILE (1 << 20)

static const char *const variables[] = {
	"NCCL_IB_HCA",	   "NCCL_IB_DISABLE", "NCCL_IB_GID_INDEX",
	"UCX_NET_DEVICES", "FI_EFA_IFACE",
};

/* The first value of a variable stands. */
static void add_job_setting(struct job_setup *job, const char *name,
			    const char *value, const char *origin)
{
	vec_for_each(setting, &job->settings)
		if (!strcmp(setting->name, name))
			return;
	for (size_t i = 0; value && origin && i < ARRAY_SIZE(variables); i++)
		if (!strcmp(name, variables[i]))
			*vec_push(&job->settings) = (struct job_setting){
				xstrdup(name), xstrdup(value), xstrdup(origin)
			};
}

/* As NCCL reads it, which takes off no blank, quote or carriage return. */
static void read_nccl_conf(struct job_setup *job, const char *path,
			   const char *origin)
{
	char *text, *rest, *line, *value;
	size_t len;

	if (hostfs_is_live() ?
		    file_slurp(path, MAX_FILE, FILE_NO_TIMEOUT, &text, &len) :
		    hostfs_slurp(NULL, path, MAX_FILE, FILE_NO_TIMEOUT, &text,
				 &len))
		return;
	for (rest = text; (value = strsep(&rest, "\n"));) {
		line = strsep(&value, "=");
		if (text_after(line, "NCCL_"))
			add_job_setting(job, line, value, origin);
	}
	free(text);
}

static void read_own_settings(struct job_setup *job)
{
	const struct passwd *user =
		hostfs_is_live() ? getpwuid(getuid()) : NULL;
	const char *own_file = getenv("NCCL_CONF_FILE");

	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		add_job_setting(job, variables[i], getenv(variables[i]),
				"the environment");
	if (own_file && *own_file)
		read_nccl_conf(job, own_file, "$NCCL_CONF_FILE");
	else if (user)
		read_nccl_conf(job, format_path("%s/.nccl.conf", user->pw_dir),
			       "~/.nccl.conf");
	read_nccl_conf(job, "/etc/nccl.conf", "/etc/nccl.conf");
}

static void exchange_facts(struct job_setup *job, const char *name)
{
	const struct job_setting *own = NULL;
	char *value, *origin;

	vec_for_each(setting, &job->settings)
		own = strcmp(setting->name, name) ? own : setting;
	value = hostfs_fact(format_path("job-%s", name),
			    own ? own->value : NULL);
	origin = hostfs_fact(format_path("job-%s-origin", name),
			     own ? own->origin : NULL);
	add_job_setting(job, name, value, origin);
	free(value);
	free(origin);
}

static void read_job(struct read_context *ctx)
{
	struct job_setup *job = &ctx->host->job;
	char *is_kept = hostfs_fact("job", "kept");

	if (hostfs_is_live() || !is_kept)
		read_own_settings(job);
	free(is_kept);
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		exchange_facts(job, variables[i]);
	hostfs_list(NULL, SYS_CLASS_INFINIBAND, &job->devices);
	vec_for_each(setting, &job->settings)
		if (text_after(setting->name, "UCX_"))
			hostfs_list(NULL, SYS_CLASS_NET, &job->netdevs);
}

const struct source source_job = {
	.read = read_job,
	.fields = FIELDS(LIST(host, job.settings,
			      FIELDS(FIELD(job_setting, name),
				     FIELD(job_setting, value),
				     FIELD(job_setting, origin))),
			 FIELD(host, job.devices), FIELD(host, job.netdevs)),
};
