// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health snapshot: runs every command's collectors and saves what they read. */
#include <signal.h>

#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/config.h"
#include "cmd/hosts.h"
#include "collect/holders.h"
#include "collect/setup.h"
#include "collect/software.h"
#include "hostio/hostfs.h"
#include "hostio/recording.h"
#include "snapshot/redact.h"
#include "snapshot/save.h"
#include "snapshot/trim.h"

/* Verbs and netlink cannot be replayed, so no device is opened. */
#define EVERY_FILE                                               \
	(COLLECT_LISTING | COLLECT_TOPOLOGY | COLLECT_COUNTERS | \
	 COLLECT_HOST | COLLECT_PCI | COLLECT_GPU)

static void note_silent_devices(const struct host *host)
{
	vec_for_each(device, &host->devices) {
		char *first;

		if (device->read == READ_DONE)
			continue;
		diag("%s: %s; the snapshot has what came before that",
		     device->name, device_read_problem(device));
		if (device->node_type.known || device->problems.len)
			continue;
		first = xasprintf(SYS_CLASS_INFINIBAND "/%s/node_type",
				  device->name);
		note_stuck(NULL, first);
		free(first);
	}
}

static void read_everything(const struct cli *cli, struct versions *versions)
{
	struct setup setup;
	char *config;
	size_t len;

	if (!hostfs_slurp(NULL, CONFIG_PATH, CONFIG_MAX_SIZE, cli->timeout_ms,
			  &config, &len))
		free(config);
	hosts_collect(cli, EVERY_FILE, &versions->host);
	setup_collect(&versions->host, &cli->selection, cli->timeout_ms,
		      &setup);
	versions->efa = setup.efa;
	setup.efa = NULL;
	setup_free(&setup);
	software_collect(versions, cli->timeout_ms);
	holders_collect(versions, cli->timeout_ms);
	note_silent_devices(&versions->host);
	vec_for_each(problem, &versions->problems)
		diag("%s", *problem);
}

/* NULL after a message. */
static struct tree *take(const struct cli *cli, bool redact, size_t *devices)
{
	struct versions versions = {};
	struct tree *tree = NULL;
	int err = journal_start();

	if (err) {
		diag("cannot reserve memory for the snapshot: %s",
		     strerror(err));
		return NULL;
	}
	read_everything(cli, &versions);
	if (journal_stop())
		tree = snapshot_trimmed_tree(&versions, &cli->selection);
	else
		diag("this host has more than %d MiB to read", JOURNAL_MAX_MIB);
	journal_free();
	if (tree && redact)
		redact_tree(tree, versions.host.name);
	*devices = versions.host.devices.len;
	versions_free(&versions);
	return tree;
}

static int run(struct cli *cli)
{
	bool redact = false, saved;
	const struct cli_option options[] = {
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
	tree = take(cli, redact, &devices);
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
