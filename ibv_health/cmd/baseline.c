// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health baseline: a configuration that describes this known-good node. */
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "config/baseline.h"
#include "render/problems.h"

static int run(struct cli *cli)
{
	source_set wanted = FROM_LISTING | FROM_TOPOLOGY | FROM(SETTINGS) |
			    FROM(PCIE) | FROM(PRODUCT);
	const struct cli_option options[] = {
		{ "no-open", NULL, "open no device, and so leave out its MTU",
		  SETTING_FLAG, &cli->config.policy.given.no_open },
		{},
	};
	struct hosts hosts = {};
	struct stat output;
	int status = 1;

	cli_parse(cli, options);
	if (!cli->config.selection.only.len)
		wanted |= FROM(PCI);
	hosts_read(cli, wanted | (cli->config.policy.no_open ? 0 : FROM_HEALTH),
		   &hosts);
	if (hosts.len > 1)
		diag("a baseline describes one host, but the text holds %zu",
		     hosts.len);
	else if (hosts.len &&
		 !print_missing_devices(&cli->config.selection, hosts.at))
		status = !baseline_print(&cli->config.selection, hosts.at);
	hosts_free(&hosts);
	/* Left empty, /etc's file would pass every node. */
	if (status && !fstat(STDOUT_FILENO, &output) && S_ISREG(output.st_mode))
		puts("[baseline-failed]");
	return status;
}

const struct command cmd_baseline = {
	.name = "baseline",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Print a configuration that describes this good node",
	.flags = COMMAND_SELECTS | COMMAND_FROM_IBSTAT,
	.run = run,
};
