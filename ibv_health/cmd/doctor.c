// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health doctor: is this host configured correctly? */
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "render/steps.h"
#include "rules/doctor.h"

static int run(struct cli *cli)
{
	source_set wanted = sources_for(USE_DOCTOR);
	bool no_open = false;
	const struct cli_option options[] = {
		{ "no-open", NULL, "judge from files; open no device",
		  SETTING_FLAG, &no_open },
		{},
	};
	struct report report = {};
	struct steps steps = {};
	struct host host;
	const struct exam exam = { .host = &host,
				   .policy = &cli->policy,
				   .selection = &cli->selection,
				   .report = &report };
	int status;

	cli_parse(cli, options);
	cli->policy.no_open |= no_open;
	if (!cli->policy.no_open)
		wanted |= FROM_HEALTH |
			  (cli->format == FORMAT_JSON ? FROM_SPEED : 0);
	hosts_collect(cli, wanted | hosts_verdict_sources(cli), &host);

	doctor_examine(&exam, &steps);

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
	.flags = COMMAND_NAGIOS | COMMAND_SELECTS,
	.run = run,
};
