// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Reads every source, with the journal on. */
#include "base/clock.h"
#include "base/diag.h"
#include "hostio/hostfs.h"
#include "hostio/recording.h"
#include "snapshot/redact.h"
#include "snapshot/take.h"
#include "snapshot/trim.h"

static void note_silent_devices(const struct host *host)
{
	vec_for_each(device, &host->devices) {
		if (device->read == READ_DONE)
			continue;
		diag("%s: %s; the snapshot has what came before that",
		     device->name, device_read_problem(device));
		if (!device->node_type.known && !device->problems.len)
			note_stuck(NULL, format_path(SYS_CLASS_INFINIBAND
						     "/%s/node_type",
						     device->name));
	}
}

static void read_everything(const struct run_config *config, bool open_devices,
			    struct host *host, struct strings *applied)
{
	const struct reader_options options = run_config_reading(config);
	source_set opening = FROM_VERBS;
	uint64_t deadline = deadline_after(config->timeout_ms);
	struct config_files files = {};

	/* A serial number is left out. The copy of a snapshot keeps what its devices answered. */
	if (open_devices || hostfs_is_snapshot())
		opening = 0;
	reader_once(&options,
		    ~(opening | FROM(SERIAL) | sources_for(USE_RECORD)) |
			    sources_for(USE_VERSIONS),
		    host);
	free(config_files_load(&files, (struct config_place){},
			       deadline_left(deadline)));
	config_files_match(&files, host);
	vec_for_each(file, &files.all)
		if (file->applies)
			strings_add(applied, xstrdup(file->path));
	config_files_free(&files);
	note_silent_devices(host);
	for_each_source(id, host->sources.late)
		diag("could not read %s in time", source_infos[id].subject);
	vec_for_each(problem, &host->process_problems)
		diag("%s", *problem);
}

struct tree *snapshot_take(const struct run_config *config, bool open_devices,
			   bool redact, size_t *devices)
{
	struct host host;
	struct strings applied = {};
	struct tree *tree = NULL;
	int err = journal_start();

	if (err) {
		diag("cannot reserve memory for the snapshot: %s",
		     strerror(err));
		return NULL;
	}
	read_everything(config, open_devices, &host, &applied);
	if (journal_stop())
		tree = snapshot_trimmed_tree(&host, &config->selection);
	else
		diag("this host has more than %d MiB to read", JOURNAL_MAX_MIB);
	journal_free();
	if (tree && redact)
		redact_tree(tree, host.name, &applied);
	strings_free(&applied);
	*devices = host.devices.len;
	host_free(&host);
	return tree;
}
