// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health doctor: is this host configured correctly? */
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "doctor/doctor.h"
#include "doctor/print.h"
#include "verdict/check.h"
#include "verdict/memory.h"
#include "verdict/verdict.h"

static int run(struct cli *cli)
{
	source_set wanted = sources_for(USE_DOCTOR);
	const struct cli_option options[] = {
		{ "no-open", NULL, "judge from files; open no device",
		  SETTING_FLAG, &cli->config.policy.given.no_open },
		{},
	};
	struct report report = {}, held = {};
	struct step_results steps = {};
	struct host host;
	const struct rule_input input = { .host = &host,
					  .policy = &cli->config.policy,
					  .selection = &cli->config.selection,
					  .report = &report };
	int status;

	cli_parse(cli, options);
	if (!cli->config.policy.no_open)
		wanted |= FROM_HEALTH |
			  (cli->format == FORMAT_JSON ? FROM_SPEED : 0);
	hosts_collect(cli, wanted | verdict_sources(&cli->config), &host);

	check_for_doctor(&cli->config, &host, &report, &held);
	doctor_examine(&input, &steps);
	memory_report_held(&held, &report);
	hosts_add_far_ends(cli, &host, &report);

	if (cli->format == FORMAT_JSON)
		steps_print_json(stdout, &steps, &report, &host);
	else
		steps_print_text(stdout, &steps, &report, cli_colour());
	status = severity_exit_status(report.status);
	steps_free(&steps);
	report_free(&report);
	host_free(&host);
	return status;
}

const struct command cmd_doctor = {
	.name = "doctor",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Find what is set up wrongly, and say how to mend it",
	.formats = FORMAT(JSON),
	.flags = COMMAND_NAGIOS | COMMAND_SELECTS | COMMAND_TOPOLOGY,
	.run = run,
};
