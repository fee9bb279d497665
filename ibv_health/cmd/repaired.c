// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health repaired: ends the faults and drops that are remembered of some ports. */
#include <errno.h>
#include <unistd.h>

#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "track/repairs.h"
#include "verdict/memory.h"

static bool is_remembered(const struct tracker *tracker,
			  const struct selector *only)
{
	vec_for_each(row, &tracker->sample.absent)
		if (selector_matches(only, row->device, row->port))
			return true;
	return false;
}

static void add_repair(struct repairs *repairs, const char *device,
		       struct number port, const struct host *host)
{
	*vec_push(repairs) = (struct repair){ xstrdup(device), port,
					      host->end_ms, host->log.last };
}

/* known is what the judges remember, which may be of an adapter that is gone. */
static bool list_repairs(const struct cli *cli, const struct host *host,
			 const struct tracker *known, struct repairs *repairs)
{
	const struct selection *selection = &cli->selection;

	if (!selection->only.len && !cli->exclude.len) {
		add_repair(repairs, EVERY_DEVICE, NUMBER_UNKNOWN, host);
		return true;
	}
	vec_for_each(only, &selection->only) {
		const char *why = host_lacks(host, only);

		if (!why || selection_withdraws(selection, only) ||
		    is_remembered(known, only))
			continue;
		diag("'%s': %s, so nothing was changed", only->device, why);
		return false;
	}
	vec_for_each(device, &host->devices) {
		if (!device->ports.len && !device->port_count.known)
			add_repair(repairs, device->name, NUMBER_UNKNOWN, host);
		vec_for_each(port, &device->ports)
			add_repair(repairs, device->name, number_of(port->num),
				   host);
	}
	vec_for_each(row, &known->sample.absent)
		if (row->port.known && !host_find_device(host, row->device) &&
		    selection_has(selection, row->device, row->port))
			add_repair(repairs, row->device, row->port, host);
	return true;
}

static bool is_covered(const struct repairs *repairs,
		       const struct finding *finding)
{
	vec_for_each(repair, repairs)
		if (repair_covers(repair, finding->device, finding->port))
			return true;
	return false;
}

/* A state is left out, as it ends by itself or else is found again. */
static char *describe_ended(const struct faults *faults,
			    const struct repairs *repairs)
{
	struct strbuf text;
	FILE *out = strbuf_open(&text);

	vec_for_each(fault, faults) {
		const struct finding *finding = &fault->finding;
		char *line;

		if (finding->lifetime == LIFETIME_STATE ||
		    finding->severity == SEVERITY_NOTICE ||
		    !is_covered(repairs, finding))
			continue;
		line = finding_line(finding);
		fprintf(out, "Ended [%s] ", finding_code_name(finding->code));
		text_print(out, line);
		fputc('\n', out);
		free(line);
	}
	return strbuf_close(&text);
}

/* The file also gets this reading, from which later rises are counted. */
static bool repair(const struct cli *cli, const struct host *host,
		   const char *path, bool is_for_all)
{
	struct tracker tracker = { .selection = cli->selection,
				   .lifetimes = cli->policy.lifetimes };
	struct tracker node = tracker, *known = is_for_all ? &node : &tracker;
	struct repairs repairs = {};
	struct state_file file;
	struct report held = {};
	char *error = state_file_begin(&file, path, cli->timeout_ms, &tracker);
	char *ended = NULL;
	bool done;

	tracker_note_boot(&tracker, host);
	if (is_for_all)
		memory_adopt(&node, host, &held);
	if (!error && list_repairs(cli, host, known, &repairs)) {
		ended = describe_ended(&known->sample.faults, &repairs);
		tracker_update(&tracker, host);
		vec_for_each(one, &repairs)
			repairs_add(&tracker, one);
		error = state_file_commit(&file, &tracker);
	}
	done = ended && !error;
	if (error)
		diag("%s", error);
	if (done)
		printf("%sMarked as repaired. What is still wrong shows in the next check.\n",
		       ended);
	free(error);
	free(ended);
	report_free(&held);
	repairs_free(&repairs);
	tracker_free(&tracker);
	tracker_free(&node);
	return done;
}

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
	hosts_collect(cli, hosts_verdict_sources(cli), &host);
	ok = repair(cli, &host,
		    state_path ?:
			    format_path("%s" REPAIRS_FILE, cli->sysroot ?: ""),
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
