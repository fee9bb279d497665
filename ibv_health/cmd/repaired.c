// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health repaired: ends the faults and drops that are remembered of some ports. */
#include <errno.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "verdict/memory.h"
#include "verdict/repaired.h"
#include "verdict/verdict.h"

static int run(struct cli *cli)
{
	struct strings unused = {};
	char *state_path = NULL;
	bool flag, ok;
	/* The hooks pass on the options that they give to check. */
	const struct cli_option options[] = {
		{ "state-file", "FILE",
		  "for this file only, not for every judge on the node",
		  SETTING_STRING, &state_path },
		{ "expect-ports", "N|all", NULL, SETTING_LIST, &unused },
		{ "min-rate", "GBPS", NULL, SETTING_LIST, &unused },
		{ "min-lanes", "N", NULL, SETTING_LIST, &unused },
		{ "min-mtu", "BYTES", NULL, SETTING_LIST, &unused },
		{ "link-layer", "NAME", NULL, SETTING_LIST, &unused },
		{ "gpu", "NAME", NULL, SETTING_LIST, &unused },
		{ "window", "DUR", NULL, SETTING_LIST, &unused },
		{ "topology", "FILE", NULL, SETTING_LIST, &unused },
		{ "no-open", NULL, NULL, SETTING_FLAG, &flag },
		{ "brief", NULL, NULL, SETTING_FLAG, &flag },
		{},
	};
	struct host host;

	cli_parse(cli, options);
	strings_free(&unused);
	if (state_path && access(state_path, F_OK)) {
		diag("cannot open the state file %s: %s", state_path,
		     strerror(errno));
		free(state_path);
		return 1;
	}
	if (!state_path && cli->sysroot)
		mkdir(format_path("%s" NODE_STATE_DIR, cli->sysroot), 0755);
	hosts_collect(cli, verdict_sources(&cli->config), &host);
	ok = mark_repaired(&cli->config, &host,
			   state_path ?:
					format_path("%s" REPAIRS_FILE,
						    cli->sysroot ?: ""),
			   !state_path);
	host_free(&host);
	free(state_path);
	return !ok;
}

const struct command cmd_repaired = {
	.name = "repaired",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "End the faults that are remembered of these ports",
	.flags = COMMAND_SELECTS,
	.run = run,
};
