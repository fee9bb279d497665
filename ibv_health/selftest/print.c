// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The output of "selftest" on one host, and of one rail. */
#include <inttypes.h>
#include <math.h>

#include "base/parse.h"
#include "base/text.h"
#include "render/host_json.h"
#include "render/report.h"
#include "selftest/print.h"
#include "selftest/traits.h"

/* NAN if it is unknown. */
static double scaled(struct number number, double unit)
{
	return number.known ? number.value / unit : NAN;
}

static double percent_of_rate(const struct selftest *test,
			      const struct selftest_figures *figures)
{
	return 100 * scaled(figures->bits_per_second, 1e6) /
	       scaled(selftest_rate_mbps(test), 1);
}

static enum selftest_step steps_passed(const struct selftest *test)
{
	return test->outcome == SELFTEST_PASSED ? SELFTEST_STEPS : test->step;
}

static size_t distinct_ends(const struct selftest *test)
{
	return *test->ends->device ? 2 - test->loopback : 0;
}

char *selftest_port_name(const struct selftest_end *end)
{
	if (!end->port.known)
		return xstrdup(end->device);
	return xasprintf("%s/%" PRIu64, end->device, end->port.value);
}

static void print_end_name(FILE *out, const struct selftest_end *end)
{
	char *name = selftest_port_name(end);

	text_print(out, name);
	free(name);
}

static char *describe_success(const struct selftest *test)
{
	enum selftest_op op = selftest_main_op(test);
	const struct selftest_figures figures = selftest_figures(test, op);
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	if (test->outcome != SELFTEST_PASSED) {
		fputs(SELFTEST_EXCUSED, out);
		return strbuf_close(&buf);
	}
	print_end_name(out, &test->ends[0]);
	fputs(test->loopback ? " loopback, so no cable was tested" : " to ",
	      out);
	if (!test->loopback)
		print_end_name(out, &test->ends[1]);
	fprintf(out, ": %s %.3f Gb/s, %.2f us", selftest_op_text(op),
		scaled(figures.bits_per_second, 1e9),
		scaled(figures.median_ns, 1e3));
	return strbuf_close(&buf);
}

static void print_end(FILE *out, const struct selftest_end *end)
{
	print_end_name(out, end);
	fprintf(out, ": MTU %" PRIu64, end->mtu_bytes.value);
	if (end->rate_mbps.known)
		fprintf(out, ", rate %s Gb/s",
			format_gbps(end->rate_mbps.value));
	if (end->lid.known)
		fprintf(out, ", LID %" PRIu64, end->lid.value);
	if (end->gid_index.known)
		fprintf(out, ", GID %" PRIu64 " (%s)", end->gid_index.value,
			end->gid);
	if (end->lid.known && end->pkey.known)
		fprintf(out, ", P_Key 0x%04" PRIx64, end->pkey.value);
	fputs(*end->netdev ? ", netdev " : "", out);
	text_print(out, end->netdev);
	fputc('\n', out);
}

static void add_figure(struct grid *grid, double value, int decimals,
		       const char *unit)
{
	if (isfinite(value))
		grid_cell(grid, "%.*f%s", decimals, value, unit);
	else
		grid_cell(grid, "-");
}

void selftest_add_figures(struct grid *grid, const struct selftest *test,
			  enum selftest_op op)
{
	const struct selftest_figures figures = selftest_figures(test, op);

	add_figure(grid, scaled(figures.median_ns, 1e3), 2, " us");
	add_figure(grid, scaled(figures.p99_ns, 1e3), 2, " us");
	add_figure(grid, scaled(figures.bits_per_second, 1e9), 3, " Gb/s");
	add_figure(grid, percent_of_rate(test, &figures), 1, "%");
}

static void print_figures(FILE *out, const struct selftest *test)
{
	static const char *const headings[] = {
		"OPERATION",  ">MEDIAN LATENCY", ">99TH PERCENTILE",
		">BANDWIDTH", ">OF RATE",	 NULL
	};
	struct grid grid;

	grid_start(&grid, headings);
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++) {
		if (!selftest_figures(test, op).samples.known)
			continue;
		grid_cell(&grid, "%s", selftest_op_text(op));
		selftest_add_figures(&grid, test, op);
	}
	grid_finish(&grid, out);
}

static void print_passed_steps(FILE *out, const struct selftest *test)
{
	for (enum selftest_step step = 0; step < test->step; step++)
		if (selftest_has_step(test, step))
			fprintf(out, "%s%s", step ? ", " : "Passed: ",
				selftest_step_text(step));
	fputs(test->step ? ".\n" : "", out);
}

void selftest_print_text(FILE *out, const struct selftest *test,
			 const struct report *report, bool colour)
{
	char *success = describe_success(test);

	report_print_summary(out, report, success, colour);
	free(success);
	for (size_t i = 0; i < distinct_ends(test); i++)
		if (test->ends[i].mtu_bytes.known)
			print_end(out, &test->ends[i]);
	print_figures(out, test);
	if (test->outcome == SELFTEST_PASSED)
		fprintf(out,
			"All %" PRIu64
			" bytes %s intact. Latency is a round trip.\n",
			test->verified_bytes,
			test->lost_datagrams ? "that arrived were" : "arrived");
	else
		print_passed_steps(out, test);
	report_print_findings(out, report, colour);
}

static struct json_object *json_figures(const struct selftest *test,
					struct selftest_figures figures)
{
	struct json_object *object = json_object_new_object();

	json_put_real(object, "latency_median_us",
		      scaled(figures.median_ns, 1e3), 3);
	json_put_real(object, "latency_p99_us", scaled(figures.p99_ns, 1e3), 3);
	json_put_number(object, "latency_samples", figures.samples);
	json_put_real(object, "bandwidth_mbps",
		      scaled(figures.bits_per_second, 1e6), 3);
	json_put_real(object, "percent_of_rate",
		      percent_of_rate(test, &figures), 2);
	return object;
}

static struct json_object *json_end(const struct selftest *test,
				    const struct selftest_end *end)
{
	struct json_object *object = json_object_new_object(), *posted;

	if (test->between_hosts)
		json_put_text(object, "host", end->host);
	json_put_text(object, "device", end->device);
	json_put_number(object, "port", end->port);
	json_put_number(object, "rate_mbps", end->rate_mbps);
	json_put_number(object, "mtu_bytes", end->mtu_bytes);
	json_put_number(object, "lid", end->lid);
	json_put_number(object, "gid_index", end->gid_index);
	json_put_text(object, "gid", end->gid);
	json_put_text(object, "netdev", end->netdev);
	json_put_text(object, "link_layer", end->link_layer);
	json_put_text(object, "subnet", end->subnet);
	json_put_text(object, "gid_type", end->gid_type);
	json_put_hex(object, "pkey", end->pkey, 4);
	if (!test->between_hosts)
		return object;
	posted = json_put_object(object, "operations");
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++)
		json_put(posted, selftest_op_name(op),
			 json_figures(test, end->figures[op]));
	return object;
}

static struct json_object *json_differences(const struct selftest *test)
{
	struct json_object *all;

	if (!traits_matter(test))
		return NULL;
	all = json_object_new_array();
	for (enum trait trait = 0; trait < TRAITS; trait++)
		if (trait_differs(test, trait))
			json_append(all, json_text(trait_name(trait)));
	return all;
}

void json_put_selftest(struct json_object *object, const struct selftest *test)
{
	struct json_object *member = json_put_array(object, "ports");

	for (size_t i = 0; i < distinct_ends(test); i++)
		json_append(member, json_end(test, &test->ends[i]));
	member = json_put_array(object, "passed_steps");
	for (enum selftest_step step = 0; step < steps_passed(test); step++)
		if (selftest_has_step(test, step))
			json_append(member,
				    json_text(selftest_step_name(step)));
	json_put_text(object, "stopped_at",
		      test->outcome == SELFTEST_PASSED ?
			      NULL :
			      selftest_step_name(test->step));
	json_put(object, "differences", json_differences(test));
	json_put_text(object, "transport",
		      selftest_transport_name(test->transport));
	json_put_number(object, "verified_bytes",
			number_of(test->verified_bytes));
	json_put_number(object, "lost_datagrams",
			test->datagrams ? number_of(test->lost_datagrams) :
					  NUMBER_UNKNOWN);
	json_put_number(object, "window", test->window);
	member = json_put_object(object, "operations");
	for (enum selftest_op op = 0; op < SELFTEST_OPS; op++)
		json_put(member, selftest_op_name(op),
			 json_figures(test, selftest_figures(test, op)));
}

struct json_object *json_selftest(const char *host, const struct selftest *test,
				  const struct report *report)
{
	struct json_object *document = json_document();

	json_put_text(document, "host", host);
	json_put_text(document, "status", severity_name(report->status));
	json_put_bool(document, "loopback", test->loopback);
	json_put_selftest(document, test);
	json_put_findings(document, report);
	return document;
}
