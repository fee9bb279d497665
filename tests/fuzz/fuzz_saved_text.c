// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Saved ibstat and ibstatus text, through to the verdict in every format. */
#include "fuzz.h"
#include "render/cluster.h"
#include "render/csv.h"
#include "render/ibstat.h"
#include "rules/judge.h"
#include "saved/text.h"
#include "source/table.h"

static const struct selection all;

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

static void judge_newest(void *context)
{
	struct cluster *cluster = context;
	const struct host *host = &cluster->hosts.at[cluster->hosts.len - 1];
	struct report *report = vec_push(&cluster->reports);
	struct policy policy;

	policy_init(&policy);
	policy.minimums.rate_mbps = 100000;
	judge_host(&(struct rule_input){ .host = host,
					 .policy = &policy,
					 .selection = &all,
					 .report = report });
	expect_earned(host, report);
	cluster_describe_newest(cluster);
	policy_free(&policy);
}

static void render(const struct cluster *cluster)
{
	const struct hosts *hosts = &cluster->hosts;
	struct strbuf buf;
	FILE *out;

	fuzz_render(hosts->at, cluster->reports.at);

	out = strbuf_open(&buf);
	for (enum ibstat_view view = 0; view <= IBSTAT_GUIDS; view++)
		if (view != IBSTAT_ONE_PORT)
			ibstat_print_hosts(out, hosts, view);
	csv_print_ports(out, hosts);
	if (hosts->len > 1)
		cluster_print_text(out, cluster, false, false);
	fuzz_expect_printable(&buf);
	if (hosts->len > 1) {
		cluster_print_json(strbuf_open(&buf), cluster);
		fuzz_expect_json(&buf);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct saved_text *parser = saved_text_begin();
	struct cluster cluster = {};
	char *error;

	saved_text_add(parser, (const char *)data, size / 2);
	saved_text_add(parser, (const char *)data + size / 2, size - size / 2);
	error = saved_text_end(parser,
			       &(struct saved_output){ .selection = &all,
						       .hosts = &cluster.hosts,
						       .added = judge_newest,
						       .context = &cluster });
	assert(!error == !!cluster.hosts.len);
	if (!error)
		render(&cluster);
	free(error);
	cluster_free(&cluster);
	return 0;
}
