// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health versions: who uses which rdma-core, and what was the device told? */
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "collect/efa.h"
#include "collect/holders.h"
#include "collect/software.h"
#include "render/versions.h"
#include "rules/versions.h"

/* Says on standard error what could not be read. Returns whether anything. */
static bool report_problems(const struct cli *cli,
			    const struct versions *versions)
{
	bool any = hosts_report_problems(&versions->host);

	any |= hosts_report_missing(cli, &versions->host);
	vec_for_each(problem, &versions->problems)
		diag("%s", *problem);
	for (size_t i = 0; i < versions->host.devices.len; i++) {
		if (!versions->efa[i].problem)
			continue;
		diag("%s: %s", versions->host.devices.at[i].name,
		     versions->efa[i].problem);
		any = true;
	}
	return any || versions->problems.len;
}

static int run_versions(struct cli *cli)
{
	struct versions versions = {};
	struct report report = {};
	bool failed;

	cli_parse(cli, NULL);
	hosts_collect(cli, COLLECT_HOST | COLLECT_IDENTITY | COLLECT_TOPOLOGY,
		      &versions.host);
	versions.efa = efa_collect(&versions.host, cli->timeout_ms);
	software_collect(&versions, cli->timeout_ms);
	holders_collect(&versions, cli->timeout_ms);
	judge_versions(&versions, &report);
	report_finish(&report, cli->policy.severities);

	if (cli->format == FORMAT_JSON)
		versions_print_json(stdout, &versions, &report);
	else
		versions_print_text(stdout, &versions, &report, cli_colour());
	failed = report_problems(cli, &versions);
	report_free(&report);
	versions_free(&versions);
	return failed;
}

const struct command cmd_versions = {
	.name = "versions",
	.operands = "[DEVICE...]",
	.summary =
		"Show who uses which rdma-core, and what the device was told.",
	.formats = FORMAT(JSON),
	.flags = COMMAND_SELECTS,
	.run = run_versions,
};
