// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs doctor's steps in order, and gives each the worst of its findings. */
#include "base/text.h"
#include "doctor/doctor.h"
#include "doctor/steps.h"

static enum step_reach step_config(const struct rule_input *input, FILE *detail)
{
	const struct strings *files = &input->report->config_files;

	if (!files->len)
		return step_says(detail, STEP_NOT_APPLICABLE,
				 "no file applies");
	vec_for_each(file, files)
		fprintf(detail, "%s%s", file == files->at ? "" : ", ", *file);
	return STEP_CHECKED;
}

static const struct step_kind {
	const char *name;
	step_fn *run;
	source_set needs; /* of the host's sources */
} kinds[] = {
	{ "config", step_config, 0 },
	{ "pci", step_pci, FROM(CLASSES) | FROM(PCI) },
	{ "pcie", step_pcie, 0 },
	{ "modules", step_modules, FROM(CLASSES) },
	{ "ibstat", step_ibstat, FROM(IBSTAT) },
	{ "nodes", step_nodes, FROM(UVERBS) | FROM(NODES) },
	{ "providers", step_providers, FROM(LIBRARY) },
	{ "open", step_open, 0 },
	{ "memlock", step_memlock, FROM(LIMITS) },
	{ "ports", step_ports, 0 },
	{ "roce", step_roce, 0 },
	{ "ethernet", step_ethernet, 0 },
	{ "infiniband", step_infiniband, 0 },
	{ "firmware", step_firmware, 0 },
	{ "gpu", step_gpu, FROM(GPU) | FROM(GPUDIRECT) },
	{ "log", step_log, FROM(KERNEL_LOG) },
	{ "namespace", step_namespace, FROM(CLASSES) | FROM(UVERBS) },
	{ "efa", step_efa, 0 },
	{ "mic", step_mic, FROM(MIC) },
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

static void run_step(const struct rule_input *input,
		     const struct step_kind *kind, struct step_result *step)
{
	struct strbuf buf;
	FILE *detail = strbuf_open(&buf);

	step->name = kind->name;
	if (input->host->sources.late & kind->needs)
		step->reach = step_says(detail, STEP_NOT_CHECKED, "no answer");
	else
		step->reach = kind->run(input, detail);
	step->detail = strbuf_close(&buf);
}

void doctor_examine(const struct rule_input *input, struct step_results *steps)
{
	adapt_verdict(input->report);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		run_step(input, &kinds[i], vec_push(steps));
	report_finish(input->report, input->policy->severities);
	vec_for_each(step, steps)
		vec_for_each(finding, &input->report->findings)
			if (text_equal(finding->step, step->name) &&
			    finding->severity > step->severity)
				step->severity = finding->severity;
}
