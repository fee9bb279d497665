// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health versions: who uses or used which rdma-core, and what was the device told? */
#include "base/text.h"
#include "cmd/archive.h"
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "render/problems.h"
#include "versions/judge.h"
#include "versions/print.h"

static int show_present(struct cli *cli)
{
	struct report report = {};
	struct host host;
	bool failed;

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

static bool has_devices(const struct past *past)
{
	bool all = true;

	vec_for_each(only, &past->selection->only) {
		if (past_has_device(past, only))
			continue;
		diag("the record of that time has no '%s'", only->device);
		all = false;
	}
	return all;
}

static int show_past(struct cli *cli, struct archive *archive, const char *job)
{
	bool ok = true;

	archive_finish_options(archive, cli);
	vec_for_each(dir, &archive->dirs) {
		struct past past = { .path = *dir,
				     .selection = &cli->config.selection,
				     .window = archive->window,
				     .job = job };
		bool answered = past_read(&past) && has_devices(&past);

		if (answered && cli->format == FORMAT_JSON) {
			past_print_json(stdout, &past);
		} else if (answered) {
			fputs(dir == archive->dirs.at ? "" : "\n", stdout);
			past_print_text(stdout, &past);
		}
		ok &= answered;
		past_free(&past);
	}
	return !ok;
}

static int run_versions(struct cli *cli)
{
	struct archive archive = {};
	char *job = NULL;
	const struct cli_option options[] = {
		ARCHIVE_OPTIONS(&archive),
		{ "job", "ID", "what that job or pod ran, from the history",
		  SETTING_STRING, &job },
		{},
	};
	int status;

	cli_parse(cli, options);
	if (job && !*text_trim(job))
		cli_usage_error(cli, "--job needs a job's id or a pod's UID");
	if (job || archive.dirs.len || archive.since || archive.until)
		status = show_past(cli, &archive, job ? text_trim(job) : NULL);
	else
		status = show_present(cli);
	archive_free(&archive);
	free(job);
	return status;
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
