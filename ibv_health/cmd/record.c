// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* record: keeps the history, and a textfile for node_exporter. */
#include <errno.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "cmd/sampling.h"
#include "history/writer.h"
#include "recorder/fact_changes.h"
#include "recorder/textfile.h"
#include "verdict/memory.h"
#include "verdict/verdict.h"

#define DEFAULT_MAX_SIZE (256 << 20)

enum {
	/* Others read the state file, and must see that an event goes on. */
	SAVE_EVENTS_MS = 10 * 1000,
	SAVE_MS = 60 * 1000,
};

struct recorder {
	struct cli *cli;
	struct sampling sampling;
	struct writer writer;
	struct textfile textfile;
	struct report report; /* on the last sample */
	struct stat repairs;
	char *state_path; /* or NULL */
	uint64_t saved_ms;
	bool save_failed;
};

static void choose_sources(struct recorder *recorder)
{
	const struct cli *cli = recorder->cli;

	recorder->sampling.wanted |=
		hosts_verdict_sources(cli) | sources_for(USE_RECORD) |
		cli->files.sources |
		(recorder->textfile.path ? FROM(KERNEL) : 0);
}

/* A host's name and its GPU's driver may come after the recorder, at boot. */
static void follow_config(struct recorder *recorder)
{
	const struct host *host = &recorder->sampling.reader.host;
	struct cli *cli = recorder->cli;

	if (!cli->files.sources || host->problems.len ||
	    (cli->files.sources & (~host->sources.read | host->sources.late)) ||
	    !cli_match(cli, host))
		return;
	diag("other files of the configuration apply now");
	sampling_reconfigure(&recorder->sampling, cli);
	choose_sources(recorder);
}

static void save_state(struct recorder *recorder)
{
	struct tracker *tracker = &recorder->sampling.tracker;
	char *error = state_file_save(recorder->state_path, tracker);

	if (error && !recorder->save_failed)
		diag("%s", error);
	recorder->save_failed = error;
	recorder->saved_ms = tracker->sample.boot_ms;
	tracker->faults_changed = false;
	free(error);
}

static bool state_is_due(const struct recorder *recorder)
{
	const struct tracker *tracker = &recorder->sampling.tracker;
	uint64_t period_ms = SAVE_MS;

	vec_for_each(fault, &tracker->sample.faults)
		if (fault->finding.lifetime == LIFETIME_EVENT)
			period_ms = SAVE_EVENTS_MS;
	return tracker->readings == 1 || tracker->faults_changed ||
	       tracker->sample.boot_ms >= recorder->saved_ms + period_ms;
}

/* The one that keeps the node's history is the node's recorder. */
static void choose_state_file(struct recorder *recorder)
{
	if (recorder->state_path || recorder->cli->sysroot ||
	    strcmp(recorder->writer.path, HISTORY_DIR))
		return;
	mkdir(RECORDER_DIR, 0755);
	if (!access(RECORDER_DIR, W_OK))
		recorder->state_path = xstrdup(RECORDER_FILE);
}

/* A restart of the recorder ends no fault. */
static void load_state(struct recorder *recorder)
{
	struct tracker *tracker = &recorder->sampling.tracker;
	char *error = state_file_load(recorder->state_path,
				      recorder->cli->timeout_ms, tracker);

	if (!error)
		return;
	diag("%s; faults will not outlast this recorder", error);
	xreplace(&recorder->state_path, NULL);
	free(error);
}

static void judge(struct recorder *recorder)
{
	const struct host *host = &recorder->sampling.reader.host;
	struct tracker *tracker = &recorder->sampling.tracker;
	const struct policy *policy = &recorder->cli->policy;

	verdict_note_rises(policy, tracker, host);
	memory_follow_repairs(tracker, host, &recorder->repairs);
	report_free(&recorder->report);
	recorder->report = (struct report){};
	verdict_judge(policy, tracker, host, &recorder->report);
	track_circumstances(&tracker->sample, host, &recorder->report);
	if (recorder->state_path && state_is_due(recorder))
		save_state(recorder);
}

/*
 * Returns whether the textfile is current. If its first write fails for any
 * reason but a full disk, the path is taken for a mistake and recording ends.
 */
static bool record(struct recorder *recorder)
{
	struct sampling *sampling = &recorder->sampling;
	struct textfile *textfile = &recorder->textfile;
	const struct host *host = &sampling->reader.host;
	struct sample *sample = &sampling->tracker.sample;
	enum sampling_step step;

	while ((step = sampling_next(sampling))) {
		judge(recorder);
		recorder->writer.facts.host = host->name;
		if (step == SAMPLING_SAMPLE)
			writer_add(&recorder->writer, sample);
		if (textfile->path)
			textfile_update(textfile, &recorder->report, host,
					sample);
		follow_config(recorder);
		if (step != SAMPLING_FIRST)
			continue;
		if (textfile->error && textfile->error != ENOSPC &&
		    textfile->error != EDQUOT)
			return false;
		/* They may be on their way: a driver can load after we start. */
		if (!hosts_report_missing(recorder->cli, host) &&
		    !host->devices.len)
			diag("there is no RDMA device yet; any that appears is recorded");
	}
	textfile_flush(textfile, host, sample);
	if (recorder->state_path && sampling->tracker.readings)
		save_state(recorder);
	return !textfile->error;
}

static int run(struct cli *cli)
{
	struct recorder recorder = { .cli = cli,
				     .writer.max_size = DEFAULT_MAX_SIZE };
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
		{ "textfile", "FILE", "keep Prometheus metrics in this file",
		  SETTING_STRING, &recorder.textfile.path },
		{ "state-file", "FILE", "keep the faults in this file",
		  SETTING_STRING, &recorder.state_path },
		{},
	};
	bool ok;

	cli->policy.given.never_opens = true;
	cli_parse(cli, options);
	if (dirs.len > 1)
		diag("one recorder has one --dir; the last, %s, is used",
		     dirs.at[dirs.len - 1]);
	if (!writer->max_size)
		cli_usage_error(cli, "--max-size 0 leaves no room for history");
	sampling_start(sampling, cli);
	sampling->tracker.sample.has_past = true;
	choose_sources(&recorder);
	if (recorder.textfile.path) {
		hosts_check_gpu(cli);
		textfile_start(&recorder.textfile);
	}
	writer->path = dirs.len ? dirs.at[dirs.len - 1] : HISTORY_DIR;
	writer->facts.interval_ms = sampling->interval_ms;

	ok = writer_open(writer);
	if (ok) {
		choose_state_file(&recorder);
		if (recorder.state_path)
			load_state(&recorder);
		ok = record(&recorder);
		ok &= writer_close(writer);
	}
	sampling_free(sampling);
	report_free(&recorder.report);
	textfile_free(&recorder.textfile);
	free(recorder.state_path);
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
