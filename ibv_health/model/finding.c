// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Findings, and the report that holds them with its verdict. */
#include "model/finding.h"

static const struct {
	const char *name;
	const char *advice;
	enum doctor_step step;
	enum severity severity;
	enum lifetime lifetime;
	source_set rests_on;
} codes[] = {
#define FINDING(id, code, default_severity, doctor_step, ...) \
	{ .name = (code),                                     \
	  .severity = SEVERITY_##default_severity,            \
	  .step = STEP_##doctor_step,                         \
	  .advice = __VA_ARGS__ },
#include "model/finding_codes.h"
#undef FINDING
};

static const struct {
	const char *name;
	int exit_status;
} severities[] = {
	[SEVERITY_OK] = { "ok", 0 },
	[SEVERITY_NOTICE] = { "notice", 0 },
	[SEVERITY_WARNING] = { "warning", 1 },
	[SEVERITY_UNKNOWN] = { "unknown", 3 },
	[SEVERITY_CRITICAL] = { "critical", 2 },
};

const char *severity_name(enum severity severity)
{
	return severities[severity].name;
}

int severity_exit_status(enum severity severity)
{
	return severities[severity].exit_status;
}

const char *finding_code_name(enum finding_code code)
{
	return codes[code].name;
}

bool severity_from_name(const char *name, enum severity *severity)
{
	for (*severity = SEVERITY_NOTICE; *severity <= SEVERITY_CRITICAL;
	     ++*severity)
		if (!strcasecmp(name, severity_name(*severity)))
			return true;
	return false;
}

bool finding_code_from_name(const char *name, enum finding_code *code)
{
	for (*code = 0; *code < FINDING_CODES; ++*code)
		if (!strcmp(name, codes[*code].name))
			return true;
	return false;
}

enum doctor_step finding_code_step(enum finding_code code)
{
	return codes[code].step;
}

struct finding *report_add(struct report *report, enum finding_code code,
			   const char *device, struct number port,
			   const char *fmt, ...)
{
	struct finding *finding = vec_push(&report->findings);
	va_list ap;

	finding->code = code;
	finding->severity = codes[code].severity;
	finding->step = codes[code].step;
	finding->lifetime = codes[code].lifetime;
	finding->rests_on = codes[code].rests_on;
	finding->device = xstrdup(device);
	finding->port = port;
	finding->advice = xstrdup(codes[code].advice);
	va_start(ap, fmt);
	finding->message = xvasprintf(fmt, ap);
	va_end(ap);
	return finding;
}

void finding_advise(struct finding *finding, const char *fmt, ...)
{
	va_list ap;

	free(finding->advice);
	va_start(ap, fmt);
	finding->advice = xvasprintf(fmt, ap);
	va_end(ap);
}

struct finding finding_copy(const struct finding *finding)
{
	struct finding copy = *finding;

	copy.device = xstrdup(finding->device);
	copy.counter = xstrdup(finding->counter);
	copy.subject = xstrdup(finding->subject);
	copy.message = xstrdup(finding->message);
	copy.advice = xstrdup(finding->advice);
	copy.switch_name = xstrdup(finding->switch_name);
	copy.switch_port = xstrdup(finding->switch_port);
	return copy;
}

bool finding_same(const struct finding *a, const struct finding *b)
{
	return a->code == b->code && number_same(a->port, b->port) &&
	       !strcmp(a->device ?: "", b->device ?: "") &&
	       !strcmp(a->counter ?: "", b->counter ?: "") &&
	       !strcmp(a->subject ?: "", b->subject ?: "");
}

struct finding *report_find(const struct report *report,
			    const struct finding *key)
{
	vec_for_each(finding, &report->findings)
		if (finding_same(finding, key))
			return finding;
	return NULL;
}

char *finding_place(const struct finding *finding)
{
	if (finding->device && finding->port.known)
		return xasprintf("%s/%u", finding->device,
				 (unsigned int)finding->port.value);
	return xasprintf("%s", finding->device ?: "");
}

char *finding_line(const struct finding *finding)
{
	char *place = finding_place(finding);
	char *line = xasprintf("%s%s%s", place, *place ? ": " : "",
			       finding->message);

	free(place);
	return line;
}

static int compare_findings(const void *a, const void *b)
{
	const struct finding *x = a, *y = b;

	if (x->severity != y->severity)
		return (int)y->severity - (int)x->severity;
	if (x->code != y->code)
		return (int)x->code - (int)y->code;
	return strverscmp(x->device ?: "", y->device ?: "") ?:
		       ORDER(x->port.value, y->port.value) ?:
		       strcmp(x->message, y->message);
}

void report_finish(struct report *report,
		   const enum severity configured[FINDING_CODES])
{
	report->status = SEVERITY_OK;
	vec_for_each(finding, &report->findings) {
		if (configured[finding->code] != SEVERITY_OK)
			finding->severity = configured[finding->code];
		if (finding->severity > SEVERITY_NOTICE &&
		    finding->severity > report->status)
			report->status = finding->severity;
	}
	vec_sort(&report->findings, compare_findings);
}

void finding_free(struct finding *finding)
{
	free(finding->device);
	free(finding->counter);
	free(finding->subject);
	free(finding->message);
	free(finding->advice);
	free(finding->switch_name);
	free(finding->switch_port);
}

void report_free(struct report *report)
{
	vec_for_each(finding, &report->findings)
		finding_free(finding);
	vec_free(&report->findings);
	strings_free(&report->config_files);
}
