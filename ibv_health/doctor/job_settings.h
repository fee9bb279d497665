/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What the judges of a job's settings share. */
#ifndef IBV_HEALTH_DOCTOR_JOB_SETTINGS_H
#define IBV_HEALTH_DOCTOR_JOB_SETTINGS_H

#include "doctor/steps.h"

/* NULL if it is not set. */
static inline const struct job_setting *
job_setting_find(const struct rule_input *input, const char *name)
{
	vec_for_each(setting, &input->host->job.settings)
		if (!strcmp(setting->name, name))
			return setting;
	return NULL;
}

/* "NCCL_IB_HCA in /etc/nccl.conf". It lasts to the end of the block. */
#define job_setting_text(setting) \
	format_path("%s in %s", (setting)->name, (setting)->origin)

/* What people put into a list, and its library takes for a part of a name. */
static inline void job_setting_advise_on(struct finding *finding,
					 const char *entry)
{
	if (entry[strcspn(entry, " \t\r\"'")])
		finding_advise(
			finding,
			"A blank, a quote or a carriage return counts as part of the name: take it out.");
}

/* Prints which ports NCCL would take. False, with nothing printed, if that is of no interest. */
bool judge_nccl(const struct rule_input *input, FILE *detail);

#endif
