// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Doctor's steps, as text and as JSON. */
#include "base/text.h"
#include "doctor/print.h"
#include "render/host_json.h"
#include "render/report.h"

static const char *const unreached[] = {
	[REACH_NOT_CHECKED] = "not_checked",
	[REACH_NOT_APPLICABLE] = "not_applicable",
};

static bool has_verdict(const struct step_result *step)
{
	return step->reach == REACH_CHECKED || step->severity != SEVERITY_OK;
}

static void print_step(FILE *out, const struct step_result *step, bool colour)
{
	const char *word = has_verdict(step) ? severity_name(step->severity) :
					       "not checked";

	fprintf(out, "  %-11s ", step->name);
	if (has_verdict(step))
		report_print_severity(out, step->severity, colour);
	else
		fputs(word, out);
	fprintf(out, "%*s", (int)(strlen("not checked  ") - strlen(word)), "");
	text_print(out, step->detail);
	fputc('\n', out);
}

void steps_print_text(FILE *out, const struct step_results *steps,
		      const struct report *report, bool colour)
{
	size_t passed = 0, unchecked = 0;
	char *all_well;

	vec_for_each(step, steps) {
		passed += has_verdict(step);
		unchecked +=
			!has_verdict(step) && step->reach == REACH_NOT_CHECKED;
	}
	all_well = unchecked ? xasprintf("%zu step%s passed, %zu not checked",
					 passed, plural(passed), unchecked) :
			       xasprintf("%zu step%s passed", passed,
					 plural(passed));
	report_print_summary(out, report, all_well, colour);
	free(all_well);
	vec_for_each(step, steps)
		if (has_verdict(step) || step->reach != REACH_NOT_APPLICABLE)
			print_step(out, step, colour);
	if (report->findings.len)
		fputc('\n', out);
	report_print_findings(out, report, colour);
}

void steps_print_json(FILE *out, const struct step_results *steps,
		      const struct report *report, const struct host *host)
{
	struct json_object *document = json_host(host, report);
	struct json_object *all = json_put_array(document, "steps");

	vec_for_each(step, steps) {
		struct json_object *one =
			json_append(all, json_object_new_object());

		json_put_text(one, "name", step->name);
		json_put_text(one, "status",
			      has_verdict(step) ?
				      severity_name(step->severity) :
				      unreached[step->reach]);
		json_put_text(one, "detail", step->detail);
	}
	json_print(out, document);
}
