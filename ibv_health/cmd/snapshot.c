// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health snapshot: reads every source, and saves what it read. */
#include <signal.h>

#include "base/text.h"
#include "cmd/commands.h"
#include "snapshot/save.h"
#include "snapshot/take.h"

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
	tree = snapshot_take(&cli->config, open_devices, redact, &devices);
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
