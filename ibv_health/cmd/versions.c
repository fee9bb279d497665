// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health versions: who uses which rdma-core, and what was the device told? */
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "render/problems.h"
#include "versions/judge.h"
#include "versions/print.h"

static int run_versions(struct cli *cli)
{
	struct report report = {};
	struct host host;
	bool failed;

	cli_parse(cli, NULL);
	hosts_collect(cli, sources_for(USE_VERSIONS), &host);
	judge_versions(&host, &report);
	report_finish(&report, cli->config.policy.severities);

	failed = print_host_problems(&host);
	failed |= print_missing_devices(&cli->config.selection, &host);
	if (cli->format == FORMAT_JSON) {
		versions_print_json(stdout, &host, &report);
	} else {
		host_order_for_table(&host);
		versions_print_text(stdout, &host, &report, cli_colour());
	}

	report_free(&report);
	host_free(&host);
	return failed;
}

const struct command cmd_versions = {
	.name = "versions",
	.operands = "[DEVICE...]",
	.summary =
		"Show who uses which rdma-core, and what the device was told",
	.formats = FORMAT(JSON),
	.flags = COMMAND_SELECTS,
	.run = run_versions,
};
