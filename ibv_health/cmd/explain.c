// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* explain: why did a job die? From this node's history, copies, or nodes' answers. */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "cmd/archive.h"
#include "cmd/commands.h"
#include "explain/merge/answers.h"
#include "explain/merge/suspects.h"
#include "explain/node/histories.h"
#include "explain/print.h"
#include "explain/summary_json.h"
#include "model/address.h"
#include "saved/nodeset.h"

struct options {
	struct archive archive;
	struct strings from, nodes;
	char *peer;
};

/* A fan-out across a cluster may take long, so there is no timeout. */
static bool read_answers(const char *path, struct node_summaries *summaries)
{
	bool is_stdin = !strcmp(path, "-");
	const char *name = is_stdin ? "standard input" : path;
	size_t len, answers;
	char *bytes;
	int err;

	if (is_stdin)
		err = file_slurp_fd(STDIN_FILENO, ANSWERS_MAX_SIZE,
				    FILE_NO_TIMEOUT, &bytes, &len);
	else
		err = file_slurp(path, ANSWERS_MAX_SIZE, FILE_NO_TIMEOUT,
				 &bytes, &len);
	if (err) {
		diag("cannot read %s: %s", name,
		     err == EFBIG ? "it is over the limit of 256 MiB" :
				    strerror(err));
		return false;
	}
	answers = answers_parse(bytes, len, summaries);
	free(bytes);
	if (!answers)
		diag("%s has no answer of a node; each runs: ibv_health explain --json",
		     name);
	return answers;
}

static void parse_options(struct cli *cli, struct options *it)
{
	struct strings sets = {};
	char *peer = NULL;
	const struct cli_option options[] = {
		ARCHIVE_OPTIONS(&it->archive),
		{ "peer", "ADDRESS",
		  "the IP address, GID or LID in the job's error",
		  SETTING_STRING, &peer },
		{ "from", "FILE",
		  "merge nodes' --json answers; - is standard input",
		  SETTING_LIST, &it->from },
		{ "nodes", "LIST", "those that should answer, as n[1-64]",
		  SETTING_LIST, &sets },
		{},
	};

	cli_parse(cli, options);
	if (it->from.len &&
	    (it->archive.dirs.len || it->archive.since || it->archive.until ||
	     cli->config.selection.only.len))
		cli_usage_error(
			cli,
			"with --from, --dir, --since, --until and devices belong in the command that the nodes run");
	archive_finish_options(&it->archive, cli);
	it->peer = peer ? address_parse(peer) : NULL;
	if (peer && !it->peer)
		cli_usage_error(
			cli,
			"bad value '%s' for --peer: expected an IP address, a GID or a LID",
			peer);
	free(peer);
	vec_for_each(set, &sets)
		if (nodeset_expand(*set, &it->nodes))
			cli_usage_error(
				cli,
				"bad value '%s' for --nodes: expected at most %d names, as n[1-64],login1",
				*set, NODESET_MAX);
	strings_free(&sets);
}

static bool has_selected(const struct node_summaries *summaries,
			 const struct selector *only)
{
	bool has_data = false;

	vec_for_each(summary, summaries) {
		has_data |= !summary->no_data;
		vec_for_each(port, &summary->ports)
			if (selector_matches(only, port->device, port->port))
				return true;
	}
	if (has_data)
		diag("these samples have no such port of '%s'", only->device);
	return !has_data;
}

static int run(struct cli *cli)
{
	struct explanation explanation;
	struct node_summaries summaries = {};
	struct options options = {};
	bool ok = true;

	parse_options(cli, &options);
	vec_for_each(path, &options.from)
		ok &= read_answers(*path, &summaries);
	if (!options.from.len)
		ok = summarize_histories(&options.archive.dirs,
					 &options.archive.window,
					 &cli->config.selection, &summaries);
	vec_for_each(only, &cli->config.selection.only)
		ok &= has_selected(&summaries, only);
	vec_for_each(node, &options.nodes)
		answers_add_missing(&summaries, *node, "it gave no answer");
	answers_settle(&summaries);
	if (summaries.len == 1 && options.peer)
		xreplace(&summaries.at->peer, options.peer);

	explain(&summaries, options.peer, &explanation);
	if (summaries.len && cli->format == FORMAT_JSON)
		explain_print_json(stdout, &explanation,
				   summaries.len == 1 ?
					   summary_to_json(summaries.at) :
					   NULL);
	else if (summaries.len)
		explain_print_text(stdout, &explanation);

	explanation_free(&explanation);
	node_summaries_free(&summaries);
	archive_free(&options.archive);
	strings_free(&options.from);
	strings_free(&options.nodes);
	free(options.peer);
	return !ok;
}

const struct command cmd_explain = {
	.name = "explain",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Name what killed a job, from its nodes' histories",
	.formats = FORMAT(JSON),
	.flags = COMMAND_SELECTS | COMMAND_NO_HOST,
	.run = run,
};
