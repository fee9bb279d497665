// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* record: keeps the history, and a textfile for node_exporter. */
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "recorder/recorder.h"

#define DEFAULT_MAX_SIZE (256 << 20)
#define UNSET_SIZE UINT64_MAX

static int run(struct cli *cli)
{
	struct recorder recorder = { .config = &cli->config,
				     .writer.max_size = DEFAULT_MAX_SIZE,
				     .writer.max_holders_size = UNSET_SIZE };
	struct sampling *sampling = &recorder.sampling;
	struct writer *writer = &recorder.writer;
	struct strings dirs = {};
	const struct cli_option options[] = {
		{ "dir", "DIR", "where the history is kept (" HISTORY_DIR ")",
		  SETTING_LIST, &dirs },
		SAMPLING_OPTIONS(sampling),
		{ "max-size", "SIZE",
		  "remove the oldest history beyond this (256MiB)",
		  SETTING_SIZE, &writer->max_size },
		{ "max-holders-size", "SIZE",
		  "the same for who ran what (an eighth of that)", SETTING_SIZE,
		  &writer->max_holders_size },
		{ "textfile", "FILE", "keep Prometheus metrics in this file",
		  SETTING_STRING, &recorder.textfile.path },
		{ "state-file", "FILE", "keep the faults in this file",
		  SETTING_STRING, &recorder.state_path },
		{},
	};
	bool ok;

	cli->config.policy.given.never_opens = true;
	cli_parse(cli, options);
	if (dirs.len > 1)
		diag("one recorder has one --dir; the last, %s, is used",
		     dirs.at[dirs.len - 1]);
	if (!writer->max_size)
		cli_usage_error(cli, "--max-size 0 leaves no room for history");
	if (!writer->max_holders_size)
		cli_usage_error(
			cli,
			"--max-holders-size 0 leaves no room for who ran what");
	if (writer->max_holders_size == UNSET_SIZE)
		writer->max_holders_size = 0;
	if (recorder.textfile.path)
		hosts_check_gpu(cli);
	writer->path = dirs.len ? dirs.at[dirs.len - 1] : HISTORY_DIR;
	ok = recorder_run(&recorder);
	strings_free(&dirs);
	return !ok;
}

const struct command cmd_record = {
	.name = "record",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Keep a history of every counter and event",
	.flags = COMMAND_SELECTS,
	.run = run,
};
