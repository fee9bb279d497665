// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Saved ibstat and ibstatus text, through to the verdict in every format. */
#include "fuzz.h"
#include "render/cluster.h"
#include "render/csv.h"
#include "render/ibstat.h"
#include "rules/judge.h"
#include "saved/text.h"
#include "source/table.h"

static void expect_earned(const struct host *host, const struct report *report)
{
	unsigned int up = 0;

	vec_for_each(device, &host->devices)
		vec_for_each(port, &device->ports)
			up += port->state.known && port->phys_state.known;
	assert(report->good_ports <= up);
	if (report->status == SEVERITY_OK)
		assert(up && !host->text_errors.len);
}

static void judge_and_render(const struct hosts *hosts,
			     const struct selection *selection)
{
	struct report *reports = xcalloc(hosts->len, sizeof(*reports));
	struct policy policy;
	struct strbuf buf;
	FILE *out;

	policy_init(&policy);
	policy.minimums.rate_mbps = 100000;
	for (size_t i = 0; i < hosts->len; i++) {
		judge_host(&(struct exam){ .host = &hosts->at[i],
					   .policy = &policy,
					   .selection = selection,
					   .report = &reports[i] });
		expect_earned(&hosts->at[i], &reports[i]);
	}
	fuzz_render(hosts->at, reports);

	out = strbuf_open(&buf);
	for (enum ibstat_view view = 0; view <= IBSTAT_GUIDS; view++)
		if (view != IBSTAT_ONE_PORT)
			ibstat_print_hosts(out, hosts, view);
	csv_print_ports(out, hosts);
	if (hosts->len > 1)
		cluster_print_text(out, hosts, reports, false, false);
	fuzz_expect_printable(&buf);
	if (hosts->len > 1) {
		cluster_print_json(strbuf_open(&buf), hosts, reports);
		fuzz_expect_json(&buf);
	}

	for (size_t i = 0; i < hosts->len; i++)
		report_free(&reports[i]);
	free(reports);
	policy_free(&policy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct selection all = {};
	struct hosts hosts = {};
	char *error =
		saved_text_parse(fuzz_copy(data, size), size, &all, &hosts);

	assert(!error == !!hosts.len);
	if (!error)
		judge_and_render(&hosts, &all);
	free(error);
	hosts_free(&hosts);
	return 0;
}
