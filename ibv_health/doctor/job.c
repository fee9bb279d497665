// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's step for the settings by which a job's libraries choose their ports. */
#include <fnmatch.h>

#include "base/text.h"
#include "doctor/job_settings.h"

static bool any_matches(const char *pattern, const struct strings *names)
{
	vec_for_each(name, names)
		if (!fnmatch(pattern, *name, 0))
			return true;
	return false;
}

/* Whether it matches a port, or may: a device that was not examined may have any. */
static bool match_ucx_ports(const struct rule_input *input,
			    const struct job_setting *setting,
			    const char *entry)
{
	bool found = false;

	vec_for_each(name, &input->host->job.devices) {
		const struct device *device =
			host_find_device(input->host, *name);

		if (!device || !has_answered(device)) {
			found |= !fnmatch(format_path("%.*s",
						      (int)strcspn(entry, ":"),
						      entry),
					  *name, 0);
			continue;
		}
		vec_for_each(port, &device->ports) {
			const char *own =
				format_path("%s:%u", *name, port->num);

			found |= !fnmatch(entry, own, 0);
			if (!strcmp(entry, own) && port->state.known &&
			    !port_is_up(port))
				ADD_FOR_PORT(
					input, JOB_SETTING, device, port,
					"%s names it, and it is not Active",
					job_setting_text(setting));
		}
	}
	return found;
}

/* A partial copy of a host may lack its netdevs. */
static void judge_ucx_entry(const struct rule_input *input,
			    const struct job_setting *setting,
			    const char *entry)
{
	const struct job_setup *job = &input->host->job;
	bool lacks_port = strings_have(&job->devices, entry);
	struct finding *finding;

	if (match_ucx_ports(input, setting, entry) ||
	    any_matches(entry, &job->netdevs) ||
	    (!job->netdevs.len && !lacks_port && !strchr(entry, ':')))
		return;
	finding =
		ADD_FOR_HOST(input, JOB_SETTING,
			     "%s has '%s', which matches no port and no netdev",
			     job_setting_text(setting), entry);
	job_setting_advise_on(finding, entry);
	if (lacks_port)
		finding_advise(finding, "Name its port too: %s:1", entry);
}

static void judge_efa_entry(const struct rule_input *input,
			    const struct job_setting *setting,
			    const char *entry)
{
	if (!strings_have(&input->host->job.devices, entry))
		job_setting_advise_on(
			ADD_FOR_HOST(input, JOB_SETTING,
				     "%s has '%s', which is no device here",
				     job_setting_text(setting), entry),
			entry);
}

static bool judge_list(const struct rule_input *input, const char *name,
		       void (*judge)(const struct rule_input *,
				     const struct job_setting *, const char *))
{
	const struct job_setting *setting = job_setting_find(input, name);
	char *list, *rest, *entry;

	if (!setting)
		return false;
	rest = list = xstrdup(setting->value);
	/* To leave out what is absent does no harm. */
	while (*list != '^' && (entry = strsep(&rest, ",")))
		if (*entry && strcmp(entry, "all"))
			judge(input, setting, entry);
	free(list);
	return true;
}

enum step_reach step_job(const struct rule_input *input, FILE *detail)
{
	const struct job_setup *job = &input->host->job;
	bool has_nccl = judge_nccl(input, detail);
	bool has_ucx = judge_list(input, "UCX_NET_DEVICES", judge_ucx_entry);
	bool has_efa = judge_list(input, "FI_EFA_IFACE", judge_efa_entry);

	if (!has_nccl && !has_ucx && !has_efa)
		return step_says(detail, REACH_NOT_APPLICABLE,
				 "no setting or GPU to judge by");
	vec_for_each(setting, &job->settings)
		fprintf(detail, "%s%s",
			setting > job->settings.at ? ", " :
			has_nccl		   ? "; set: " :
						     "set: ",
			setting->name);
	return REACH_CHECKED;
}
