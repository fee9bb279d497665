// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Runs doctor's steps in order, and gives each the worst of its findings. */
#include "rules/doctor_steps.h"
#include "rules/judge.h"

#define NO_PART SETUP_PARTS

static const struct step_kind {
	const char *name;
	step_fn *run;
	enum setup_part needs;
} kinds[] = {
	{ "pci", step_pci, SETUP_KERNEL },
	{ "pcie", step_pcie, NO_PART },
	{ "modules", step_modules, SETUP_KERNEL },
	{ "ibstat", step_ibstat, SETUP_IBSTAT },
	{ "nodes", step_nodes, NO_PART },
	{ "providers", step_providers, SETUP_LIBRARY },
	{ "open", step_open, NO_PART },
	{ "memlock", step_memlock, SETUP_PROCESS },
	{ "ports", step_ports, NO_PART },
	{ "roce", step_roce, NO_PART },
	{ "infiniband", step_infiniband, NO_PART },
	{ "firmware", step_firmware, NO_PART },
	{ "namespace", step_namespace, SETUP_KERNEL },
	{ "efa", step_efa, NO_PART },
	{ "mic", step_mic, SETUP_MIC },
};

enum step_reach step_says(FILE *detail, enum step_reach reach, const char *fmt,
			  ...)
{
	va_list ap;

	va_start(ap, fmt);
	vfprintf(detail, fmt, ap);
	va_end(ap);
	return reach;
}

enum step_reach step_has_none(const struct exam *exam, FILE *detail,
			      const char *kind)
{
	vec_for_each(device, &exam->host->devices)
		if (!device_setup(exam, device)->read)
			return step_says(detail, STEP_NOT_CHECKED,
					 "%s did not answer", device->name);
	return step_says(detail, STEP_NOT_APPLICABLE, "no %s", kind);
}

static bool is_on_infiniband(const struct host *host,
			     const struct finding *finding)
{
	const struct device *device = host_find_device(host, finding->device);
	const struct port *port =
		device ? device_find_port(device, finding->port.value) : NULL;

	return port && port_is_infiniband(port);
}

/* The step that one of check's findings belongs to. */
static step_fn *step_of(const struct host *host, const struct finding *finding)
{
	switch (finding->code) {
	case FINDING_PCI_WITHOUT_DEVICE:
		return step_pci;
	case FINDING_NO_DEVICES:
		return step_modules;
	case FINDING_DEVICE_OPEN_FAILED:
	case FINDING_DEVICE_TIMEOUT:
		return step_open;
	case FINDING_FIRMWARE_MISMATCH:
		return step_firmware;
	case FINDING_EFA_ADMIN_QUEUE_DEAD:
		return step_efa;
	case FINDING_PORT_NOT_ACTIVE:
		return is_on_infiniband(host, finding) ? step_infiniband :
							 step_ports;
	default:
		return step_ports;
	}
}

/* The steps say why a device cannot be opened, where check only says that. */
static void judge_as_check(const struct exam *exam)
{
	struct report *report = exam->report;
	size_t kept = 0;

	judge_host(exam->host, exam->policy, exam->selection,
		   &(struct memory){}, 0, report);
	vec_for_each(finding, &report->findings) {
		if (finding->code == FINDING_VERBS_UNAVAILABLE)
			finding_free(finding);
		else
			report->findings.at[kept++] = *finding;
	}
	report->findings.len = kept;
}

static void run_step(const struct exam *exam, const struct step_kind *kind,
		     size_t from_check, struct step *step)
{
	const struct report *report = exam->report;
	size_t first = report->findings.len;
	struct strbuf buf;
	FILE *detail = strbuf_open(&buf);

	step->name = kind->name;
	if (kind->needs == NO_PART || exam->setup->answered[kind->needs]) {
		step->reach = kind->run(exam, detail);
	} else {
		step->reach = step_says(detail, STEP_NOT_CHECKED, "no answer");
		ADD_FOR_HOST(exam, STEP_UNREADABLE,
			     "the step '%s' got no answer within the timeout",
			     kind->name);
	}
	step->detail = strbuf_close(&buf);

	for (size_t i = 0; i < report->findings.len; i++) {
		const struct finding *finding = &report->findings.at[i];
		enum severity severity =
			exam->policy->severities[finding->code] ?:
				finding->severity;
		bool own = i < from_check ?
				   step_of(exam->host, finding) == kind->run :
				   i >= first;

		if (own && severity > step->severity)
			step->severity = severity;
	}
}

void doctor_examine(const struct exam *exam, struct steps *steps)
{
	size_t from_check;

	judge_as_check(exam);
	from_check = exam->report->findings.len;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		run_step(exam, &kinds[i], from_check, vec_push(steps));
	report_finish(exam->report, exam->policy->severities);
}
