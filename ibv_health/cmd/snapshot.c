// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health snapshot: reads every source, and saves what it read. */
#include <signal.h>

#include "base/clock.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "hostio/hostfs.h"
#include "hostio/recording.h"
#include "snapshot/redact.h"
#include "snapshot/save.h"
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

static void read_everything(const struct cli *cli, bool open_devices,
			    struct host *host, struct strings *applied)
{
	source_set opening = FROM_VERBS;
	uint64_t deadline = deadline_after(cli->timeout_ms);
	struct config_files files = {};

	/* The copy of a snapshot keeps what its devices answered. */
	if (open_devices || hostfs_is_snapshot())
		opening = 0;
	hosts_collect(cli, ~(opening | sources_for(USE_RECORD)), host);
	free(config_files_load_default(&files, "", deadline_left(deadline)));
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

/* NULL after a message. */
static struct tree *take(const struct cli *cli, bool open_devices, bool redact,
			 size_t *devices)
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
	read_everything(cli, open_devices, &host, &applied);
	if (journal_stop())
		tree = snapshot_trimmed_tree(&host, &cli->selection);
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

static int run(struct cli *cli)
{
	bool open_devices = false, redact = false, saved;
	const struct cli_option options[] = {
		{ "open", NULL, "also open each device, and save what it says",
		  SETTING_FLAG, &open_devices },
		{ "redact", NULL, "replace GUIDs, GIDs and the host's name",
		  SETTING_FLAG, &redact },
		{},
	};
	struct tree *tree;
	const char *dir;
	size_t devices;

	cli_parse(cli, options);
	if (cli->operands.len != 1 || !*cli->operands.at[0])
		cli_usage_error(
			cli,
			"snapshot needs one operand: a new or empty directory");
	dir = cli->operands.at[0];
	if (!snapshot_may_use(dir))
		return cli_failure(cli);
	tree = take(cli, open_devices, redact, &devices);
	if (!tree)
		return cli_failure(cli);
	/* Passing a file size limit is an error to clean up after. */
	signal(SIGXFSZ, SIG_IGN);
	saved = snapshot_save(tree, dir, redact);
	tree_free(tree);
	if (!saved)
		return cli_failure(cli);

	printf("Saved %zu device%s%s. To replay: ibv_health doctor --sysroot ",
	       devices, plural(devices), redact ? ", redacted" : "");
	text_print(stdout, dir);
	putchar('\n');
	return 0;
}

const struct command cmd_snapshot = {
	.name = "snapshot",
	.operands = "DIR",
	.summary = "Save this host for a bug report; --sysroot DIR replays it",
	.run = run,
};
