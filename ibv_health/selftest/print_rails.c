// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The output of "selftest" between two hosts. */
#include <inttypes.h>

#include "base/text.h"
#include "model/sample.h"
#include "render/csv.h"
#include "render/host_json.h"
#include "render/report.h"
#include "selftest/print.h"
#include "selftest/print_rails.h"
#include "selftest/traits.h"

static char *describe_success(const struct rails *rails)
{
	const struct rail *weakest = rails_weakest(rails);
	size_t count = rails->list.len;

	if (rails->problem || !weakest ||
	    weakest->test.outcome != SELFTEST_PASSED)
		return xstrdup(SELFTEST_EXCUSED);
	return xasprintf("%zu rail%s between %s and %s: %s %s%.3f Gb/s", count,
			 plural(count), rails_host_text(rails, 0),
			 rails_host_text(rails, 1),
			 selftest_op_text(selftest_main_op(&weakest->test)),
			 count > 1 ? "at least " : "",
			 selftest_bits_per_second(&weakest->test).value / 1e9);
}

/* The worst finding's code, and what the comparison of the ends gave. */
static char *describe_result(const struct rail *rail)
{
	const struct selftest *test = &rail->test;
	const char *separator = ": other ";
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	if (rail->report.status == SEVERITY_OK &&
	    test->outcome == SELFTEST_PASSED)
		fputs("ok", out);
	else
		fputs(finding_code_name(rail->report.findings.at->code), out);
	if (!traits_matter(test) || rail->crossed_with)
		return strbuf_close(&buf);
	for (enum trait trait = 0; trait < TRAITS; trait++) {
		if (!trait_differs(test, trait))
			continue;
		fprintf(out, "%s%s", separator, trait_text(trait));
		separator = ", ";
	}
	if (*separator == ':' && test->step != SELFTEST_ADDRESS)
		fputs(": the path", out);
	return strbuf_close(&buf);
}

/* Unknown unless both ends' are known. */
static struct number total_errors(const struct rail *rail)
{
	struct number a = rail->errors[0].total, b = rail->errors[1].total;

	return a.known && b.known ? number_of(add_capped(a.value, b.value)) :
				    NUMBER_UNKNOWN;
}

/* Takes over text. */
static void add_cell(struct grid *grid, char *text)
{
	grid_cell(grid, "%s", text);
	free(text);
}

static void print_table(FILE *out, const struct rails *rails)
{
	static const char *const headings[] = {
		">RAIL",      "CALLER",	  "LISTENER", ">LATENCY", ">99TH",
		">BANDWIDTH", ">OF RATE", ">ERRORS",  "RESULT",	  NULL
	};
	struct grid grid;

	grid_start(&grid, headings);
	vec_for_each(rail, &rails->list) {
		const struct selftest *test = &rail->test;
		struct number errors = total_errors(rail);

		grid_cell(&grid, "%td", rail - rails->list.at);
		add_cell(&grid, selftest_port_name(&test->ends[0]));
		add_cell(&grid, selftest_port_name(&test->ends[1]));
		selftest_add_figures(&grid, test, selftest_main_op(test));
		add_cell(&grid, errors.known ?
					xasprintf("%" PRIu64, errors.value) :
					xstrdup("-"));
		add_cell(&grid, describe_result(rail));
	}
	grid_finish(&grid, out);
}

static void print_counters(FILE *out, const struct rails *rails,
			   const struct rail *rail, unsigned int side)
{
	const struct rail_errors *errors = &rail->errors[side];

	if (!errors->counter_count)
		return;
	fprintf(out, "Rail %td on ", rail - rails->list.at);
	text_print(out, rails_host_text(rails, side));
	for (size_t i = 0; i < errors->counter_count; i++) {
		fputs(i ? ", " : " gained: ", out);
		text_print(out, errors->counters[i].name);
		fprintf(out, " %" PRIu64, errors->counters[i].rise);
	}
	fputc('\n', out);
}

void rails_print_text(FILE *out, const struct rails *rails,
		      const struct report *report, bool colour)
{
	char *success = describe_success(rails);
	uint64_t verified = 0;

	report_print_summary(out, report, success, colour);
	free(success);
	if (rails->list.len) {
		fputs("The caller is ", out);
		text_print(out, rails_host_text(rails, 0));
		fputs(", and the listener ", out);
		text_print(out, rails_host_text(rails, 1));
		fputs(".\n", out);
	}
	print_table(out, rails);
	vec_for_each(rail, &rails->list) {
		print_counters(out, rails, rail, 0);
		print_counters(out, rails, rail, 1);
		verified = add_capped(verified, rail->test.verified_bytes);
	}
	if (verified)
		fprintf(out,
			"%" PRIu64
			" bytes arrived intact. Figures are of the worse direction, and latency is a round trip.\n",
			verified);
	report_print_findings(out, report, colour);
}

/* worst is NULL if all is well. */
static void print_row(FILE *out, const struct rails *rails, struct number index,
		      const struct rail *rail, const struct finding *worst)
{
	const struct selftest *test = &rail->test;
	struct selftest_figures figures =
		selftest_figures(test, selftest_main_op(test));

	csv_number(out, index, ',');
	csv_text(out, severity_name(worst ? worst->severity : SEVERITY_OK),
		 ',');
	for (unsigned int side = 0; side < 2; side++) {
		csv_text(out, rails->terms[side].host, ',');
		csv_text(out, test->ends[side].device, ',');
		csv_number(out, test->ends[side].port, ',');
	}
	csv_number(out, figures.median_ns, ',');
	csv_number(out, figures.bits_per_second, ',');
	csv_number(out, total_errors(rail), ',');
	csv_text(out, worst ? finding_code_name(worst->code) : NULL, ',');
	csv_text(out, worst ? worst->message : NULL, '\n');
}

void rails_print_csv(FILE *out, const struct rails *rails,
		     const struct report *report)
{
	static const struct rail none;

	fputs("rail,status,caller,caller_device,caller_port,listener,listener_device,listener_port,latency_ns,bits_per_second,errors,code,message\n",
	      out);
	vec_for_each(rail, &rails->list)
		print_row(out, rails, number_of(rail - rails->list.at), rail,
			  rail->report.status == SEVERITY_OK ?
				  NULL :
				  rail->report.findings.at);
	vec_for_each(finding, &report->findings)
		if (!finding->device && finding->severity > SEVERITY_NOTICE)
			print_row(out, rails, NUMBER_UNKNOWN, &none, finding);
}

static struct json_object *json_errors(const struct rail_errors *errors)
{
	struct json_object *object = json_object_new_object(), *counters;

	json_put_number(object, "total", errors->total);
	counters = json_put_object(object, "counters");
	for (size_t i = 0; i < errors->counter_count; i++)
		json_put_number(counters, errors->counters[i].name,
				number_of(errors->counters[i].rise));
	return object;
}

static struct json_object *json_rail(const struct rails *rails,
				     const struct rail *rail)
{
	struct json_object *object = json_object_new_object(), *errors;

	json_put_text(object, "status", severity_name(rail->report.status));
	json_put_selftest(object, &rail->test);
	json_put_number(object, "crossed_with",
			rail->crossed_with ?
				number_of(rail->crossed_with - rails->list.at) :
				NUMBER_UNKNOWN);
	errors = json_put_array(object, "errors");
	json_append(errors, json_errors(&rail->errors[0]));
	json_append(errors, json_errors(&rail->errors[1]));
	json_put_findings(object, &rail->report);
	return object;
}

struct json_object *json_rails(const struct rails *rails,
			       const struct report *report)
{
	static const struct selftest none;
	const struct rail *weakest = rails_weakest(rails);
	struct json_object *document =
		json_selftest(rails->terms[rails->side].host,
			      weakest ? &weakest->test : &none, report);
	struct json_object *member = json_put_object(document, "peer");

	json_put_text(member, "host", rails->terms[!rails->side].host);
	json_put_text(member, "release", rails->releases[!rails->side]);
	json_put_bool(member, "listens", !rails->side);
	member = json_put_array(document, "rails");
	vec_for_each(rail, &rails->list)
		json_append(member, json_rail(rails, rail));
	return document;
}

void json_put_no_rails(struct json_object *document)
{
	json_put(document, "peer", NULL);
	json_put_array(document, "rails");
}
