// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* record: keeps the history, and a textfile for node_exporter. */
#include <errno.h>

#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "cmd/sampling.h"
#include "cmd/textfile.h"
#include "cmd/verdict.h"
#include "history/writer.h"
#include "track/circumstances.h"

#define DEFAULT_MAX_SIZE (256 << 20)

/*
 * Returns whether the textfile is current. If its first write fails for any
 * reason but a full disk, the path is taken for a mistake and recording ends.
 */
static bool record(struct cli *cli, struct sampling *sampling,
		   struct writer *writer, struct verdict *verdict,
		   struct textfile *textfile)
{
	const struct host *host = &sampling->reader.host;
	struct sample *sample = &sampling->tracker.sample;
	enum sampling_step step;

	while ((step = sampling_next(sampling))) {
		verdict_update(verdict, cli, host, sample);
		track_circumstances(sample, host, &verdict->report);
		writer->facts.host = host->name;
		if (step == SAMPLING_SAMPLE)
			writer_add(writer, sample);

		if (textfile->path)
			textfile_update(textfile, &verdict->report, host,
					sample);
		if (step != SAMPLING_FIRST)
			continue;
		if (textfile->error && textfile->error != ENOSPC &&
		    textfile->error != EDQUOT)
			return false;
		/* They may be on their way: a driver can load after we start. */
		if (!hosts_report_missing(cli, host) && !host->devices.len)
			diag("there is no RDMA device yet; any that appears is recorded");
	}
	textfile_flush(textfile, host, sample);
	return !textfile->error;
}

static int run(struct cli *cli)
{
	struct writer writer = { .max_size = DEFAULT_MAX_SIZE };
	struct sampling sampling = {};
	struct textfile textfile = {};
	struct verdict verdict;
	struct strings dirs = {};
	const struct cli_option options[] = {
		{ "dir", "DIR", "where the history is kept (" HISTORY_DIR ")",
		  SETTING_LIST, &dirs },
		SAMPLING_OPTIONS(&sampling),
		{ "max-size", "SIZE",
		  "remove the oldest history beyond this (256MiB)",
		  SETTING_SIZE, &writer.max_size },
		{ "textfile", "FILE", "keep Prometheus metrics in this file",
		  SETTING_STRING, &textfile.path },
		{},
	};
	bool ok;

	cli_parse(cli, options);
	if (dirs.len > 1)
		diag("one recorder has one --dir; the last, %s, is used",
		     dirs.at[dirs.len - 1]);
	if (!writer.max_size)
		cli_usage_error(cli, "--max-size 0 leaves no room for history");
	sampling_start(&sampling, cli);
	verdict_start(&verdict, cli);
	sampling.wanted |= hosts_verdict_sources(cli) | sources_for(USE_RECORD);
	if (textfile.path) {
		hosts_check_gpu(cli);
		textfile_start(&textfile);
		sampling.wanted |= FROM(KERNEL);
	}
	writer.path = dirs.len ? dirs.at[dirs.len - 1] : HISTORY_DIR;
	writer.facts.interval_ms = sampling.interval_ms;

	ok = writer_open(&writer);
	if (ok) {
		ok = record(cli, &sampling, &writer, &verdict, &textfile);
		ok &= writer_close(&writer);
	}
	sampling_free(&sampling);
	verdict_free(&verdict);
	textfile_free(&textfile);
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
