// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The recorder's loop: samples, judges, and writes the history and the textfile. */
#include <unistd.h>

#include "base/diag.h"
#include "base/file.h"
#include "hostio/hostfs.h"
#include "recorder/fact_changes.h"
#include "recorder/recorder.h"
#include "render/problems.h"
#include "verdict/memory.h"
#include "verdict/verdict.h"

enum {
	/* Others read the state file, and must see that an event goes on. */
	SAVE_EVENTS_MS = 10 * 1000,
	SAVE_MS = 60 * 1000,
};

static void choose_sources(struct recorder *recorder)
{
	const struct run_config *config = recorder->config;

	recorder->sampling.wanted |=
		verdict_sources(config) | sources_for(USE_RECORD) |
		config->files.sources | recorder->config_watch.next.sources |
		FROM(KERNEL);
}

static void follow_config(struct recorder *recorder)
{
	struct run_config *config = recorder->config;
	bool applied = config_watch_follow(&recorder->config_watch, config,
					   &recorder->sampling.reader.host);

	if (applied)
		sampling_reconfigure(&recorder->sampling,
				     run_config_reading(config),
				     &config->policy.lifetimes);
	if (applied || recorder->config_watch.has_next)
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
	if (recorder->state_path || !hostfs_is_live() ||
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
				      recorder->config->timeout_ms, tracker);

	if (!error) {
		file_remove_leftovers(recorder->state_path);
		file_remove_leftovers(
			format_path("%s" PUBLIC_SUFFIX, recorder->state_path));
		return;
	}
	diag("%s; faults will not outlast this recorder", error);
	xreplace(&recorder->state_path, NULL);
	free(error);
}

static void judge(struct recorder *recorder)
{
	const struct host *host = &recorder->sampling.reader.host;
	struct tracker *tracker = &recorder->sampling.tracker;

	verdict_renew(&recorder->config->policy, tracker, host,
		      &recorder->repairs, recorder->state_path,
		      &recorder->report);
	track_facts(&tracker->sample, host, &recorder->report);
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
		recorder->writer.header.host = host->name;
		if (step == SAMPLING_SAMPLE)
			writer_add(&recorder->writer, sample);
		if (textfile->path)
			textfile_update(textfile, &recorder->report, host,
					sample);
		follow_config(recorder);
		if (step != SAMPLING_FIRST)
			continue;
		writer_begin(&recorder->writer);
		if (textfile->error && !file_disk_is_full(textfile->error))
			return false;
		/* They may be on their way: a driver can load after we start. */
		if (!print_missing_devices(&recorder->config->selection,
					   host) &&
		    !host->devices.len)
			diag("there is no RDMA device yet; any that appears is recorded");
	}
	textfile_flush(textfile, host, sample);
	if (recorder->state_path && sampling->tracker.readings)
		save_state(recorder);
	return !textfile->error;
}

bool recorder_run(struct recorder *recorder)
{
	struct sampling *sampling = &recorder->sampling;
	struct reader_options options = run_config_reading(recorder->config);
	bool ok;

	options.spares = true;
	sampling_start(sampling, options, &recorder->config->policy.lifetimes);
	sampling->tracker.sample.has_past = true;
	choose_sources(recorder);
	recorder->writer.header.interval_ms = sampling->interval_ms;

	ok = writer_open(&recorder->writer);
	if (ok) {
		if (recorder->textfile.path)
			textfile_start(&recorder->textfile);
		choose_state_file(recorder);
		if (recorder->state_path)
			load_state(recorder);
		ok = record(recorder);
		ok &= writer_close(&recorder->writer);
	}
	sampling_free(sampling);
	report_free(&recorder->report);
	textfile_free(&recorder->textfile);
	config_watch_free(&recorder->config_watch);
	free(recorder->state_path);
	return ok;
}
