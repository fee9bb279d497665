// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs doctor's steps in order, and gives each the worst of its findings. */
#include "doctor/doctor.h"
#include "doctor/steps.h"

static enum step_reach step_config(const struct rule_input *input, FILE *detail)
{
	const struct strings *files = &input->report->config_files;

	if (!files->len)
		return step_says(detail, REACH_NOT_APPLICABLE,
				 "no file applies");
	vec_for_each(file, files)
		fprintf(detail, "%s%s", file == files->at ? "" : ", ", *file);
	return REACH_CHECKED;
}

static const struct step_kind {
	const char *name;
	step_fn *run;
	source_set needs; /* of the host's sources */
} kinds[DOCTOR_STEPS] = {
	[STEP_CONFIG] = { "config", step_config, 0 },
	[STEP_PCI] = { "pci", step_pci, FROM(CLASSES) | FROM(PCI) },
	[STEP_PCIE] = { "pcie", step_pcie, 0 },
	[STEP_MODULES] = { "modules", step_modules, FROM(CLASSES) },
	[STEP_IBSTAT] = { "ibstat", step_ibstat, FROM(IBSTAT) },
	[STEP_NODES] = { "nodes", step_nodes, FROM(UVERBS) | FROM(NODES) },
	[STEP_PROVIDERS] = { "providers", step_providers, FROM(LIBRARY) },
	[STEP_OPEN] = { "open", step_open, 0 },
	[STEP_MEMLOCK] = { "memlock", step_memlock, FROM(LIMITS) },
	[STEP_PORTS] = { "ports", step_ports, 0 },
	[STEP_ROCE] = { "roce", step_roce, 0 },
	[STEP_ETHERNET] = { "ethernet", step_ethernet, 0 },
	[STEP_INFINIBAND] = { "infiniband", step_infiniband, 0 },
	[STEP_FIRMWARE] = { "firmware", step_firmware, 0 },
	[STEP_GPU] = { "gpu", step_gpu, FROM(GPU) | FROM(GPUDIRECT) },
	[STEP_LOG] = { "log", step_log, FROM(KERNEL_LOG) },
	[STEP_NAMESPACE] = { "namespace", step_namespace,
			     FROM(CLASSES) | FROM(UVERBS) },
	[STEP_EFA] = { "efa", step_efa, 0 },
	[STEP_MIC] = { "mic", step_mic, FROM(MIC) },
	[STEP_JOB] = { "job", step_job, FROM(JOB) | FROM(GPU) },
};

/* The steps say why a device cannot be opened, where check only says that. */
static void adapt_verdict(struct report *report)
{
	vec_for_each(finding, &report->findings)
		if (finding->sources & ~sources_for(USE_CHECK))
			finding->code = FINDING_STEP_UNREADABLE;
	vec_remove_if(finding, &report->findings,
		      finding->code == FINDING_VERBS_UNAVAILABLE,
		      finding_free(finding));
}

static void run_step(const struct rule_input *input, enum doctor_step id,
		     struct step_result *step)
{
	const struct step_kind *kind = &kinds[id];
	struct strbuf buf;
	FILE *detail = strbuf_open(&buf);

	step->id = id;
	step->name = kind->name;
	if (input->host->sources.late & kind->needs)
		step->reach = step_says(detail, REACH_NOT_CHECKED, "no answer");
	else
		step->reach = kind->run(input, detail);
	step->detail = strbuf_close(&buf);
}

void doctor_examine(const struct rule_input *input, struct step_results *steps)
{
	adapt_verdict(input->report);
	for (enum doctor_step id = STEP_NONE + 1; id < DOCTOR_STEPS; id++)
		run_step(input, id, vec_push(steps));
	report_finish(input->report, input->policy->severities);
	vec_for_each(step, steps)
		vec_for_each(finding, &input->report->findings)
			if (finding->step == step->id &&
			    finding->severity > step->severity)
				step->severity = finding->severity;
}
