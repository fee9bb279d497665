// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* explain: why did a job die? From this node's history, copies, or nodes' answers. */
#include "base/text.h"
#include "cmd/archive.h"
#include "cmd/commands.h"
#include "cmd/fan_out.h"
#include "explain/log/ends.h"
#include "explain/log/scan.h"
#include "explain/merge/explain.h"
#include "explain/merge/summaries.h"
#include "explain/node/histories.h"
#include "explain/print.h"
#include "explain/summary_json.h"

/* pdsh cuts a line at twice this. */
#define MAX_ANSWER (64 << 10)

struct options {
	struct archive archive;
	struct fan_out fan_out;
	struct strings logs;
	struct clues clues;
	char *job;
	bool reads_history;
};

static bool read_log(const char *path, struct job_log *log)
{
	bool is_stdin = !strcmp(path, "-");
	const char *why = job_log_read(log, is_stdin ? NULL : path);

	if (why)
		diag("cannot read %s: %s", is_stdin ? "standard input" : path,
		     why);
	return !why;
}

static void parse_options(struct cli *cli, struct options *it)
{
	const struct cli_option options[] = {
		ARCHIVE_OPTIONS(&it->archive),
		{ "job", "ID", "the last 35 minutes of that job or pod",
		  SETTING_STRING, &it->job },
		{ "log", "FILE",
		  "the job's output; repeatable; - is standard input",
		  SETTING_LIST, &it->logs },
		{ "peer", "ADDRESS",
		  "an address in the job's error; repeatable", SETTING_LIST,
		  &it->clues.peers },
		FAN_OUT_OPTIONS(&it->fan_out),
		{},
	};
	bool asks_history;

	cli_parse(cli, options);
	asks_history = it->archive.dirs.len || it->archive.since ||
		       it->archive.until || it->job ||
		       cli->config.selection.only.len;
	if (it->fan_out.from.len && asks_history)
		cli_usage_error(
			cli,
			"with --from, --dir, --since, --until, --job and devices belong in the command that the nodes run");
	if (strings_have(&it->fan_out.from, "-") &&
	    strings_have(&it->logs, "-"))
		cli_usage_error(
			cli,
			"--from and --log cannot both read standard input");
	if (it->job && !*text_trim(it->job))
		cli_usage_error(cli, "--job needs a job's id or a pod's UID");
	it->reads_history =
		asks_history || (!it->fan_out.from.len && !it->logs.len);
	archive_finish_options(&it->archive, cli);
	vec_for_each(peer, &it->clues.peers)
		if (!log_read_peer(*peer, &(struct log_end){}))
			cli_usage_error(
				cli,
				"bad value '%s' for --peer: expected an IP address, a GID or a LID, bare or as a log has it",
				*peer);
	fan_out_finish_options(&it->fan_out, cli);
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

static bool gather(const struct cli *cli, struct options *options,
		   struct node_summaries *summaries)
{
	const struct answer_sink sink = summaries_sink(summaries);
	bool ok = true;

	vec_for_each(path, &options->logs)
		ok &= read_log(*path, &options->clues.log);
	if (options->reads_history)
		ok &= summarize_histories(
			&options->archive.dirs, &options->archive.window,
			options->job ? text_trim(options->job) : NULL,
			&cli->config.selection, summaries);
	ok &= fan_out_gather(&options->fan_out, &sink);
	vec_for_each(only, &cli->config.selection.only)
		ok &= has_selected(summaries, only);
	summaries_settle(summaries);
	return ok;
}

static void keep_peers(struct node_summary *summary,
		       const struct strings *peers)
{
	vec_for_each(peer, peers) {
		char *before = peer == peers->at ? NULL : summary->peer;
		char *all = xasprintf("%s%s%.512s", before ?: "",
				      before ? "\n" : "", *peer);

		free(summary->peer);
		summary->peer = all;
	}
}

/* One node's is for another run to merge, and has to fit through a launcher. */
static void print_answer(struct node_summaries *summaries,
			 const struct clues *clues)
{
	char *text = NULL;

	keep_peers(summaries->at, &clues->peers);
	do {
		struct explanation explanation;
		struct strbuf buf;

		free(text);
		explain(summaries, clues, &explanation);
		explain_print_json(strbuf_open(&buf), &explanation,
				   summary_to_json(summaries->at));
		text = strbuf_close(&buf);
		explanation_free(&explanation);
	} while (strlen(text) > MAX_ANSWER &&
		 node_summary_shorten(summaries->at));
	fputs(text, stdout);
	free(text);
}

/* A list of hosts has no room to say so. */
static void warn_of_log_alone(const struct explanation *explanation)
{
	vec_for_each(suspect, &explanation->suspects) {
		char *name = suspect_name(suspect);

		if (suspect->log_alone && !suspect_is_weak(suspect))
			diag("%s is a suspect by the log alone%s", name,
			     suspect->places.at->summary->is_address ?
				     ", and no host is known to have that address" :
				     "");
		free(name);
	}
}

static void print(enum format format, struct node_summaries *summaries,
		  const struct clues *clues)
{
	struct explanation explanation;

	explain(summaries, clues, &explanation);
	if (format == FORMAT_HOSTLIST)
		warn_of_log_alone(&explanation);
	if (format == FORMAT_JSON)
		explain_print_json(stdout, &explanation, NULL);
	else if (format == FORMAT_HOSTLIST)
		explain_print_hostlist(stdout, &explanation);
	else
		explain_print_text(stdout, &explanation);
	explanation_free(&explanation);
}

static int run(struct cli *cli)
{
	struct node_summaries summaries = {};
	struct options options = {};
	bool ok;

	parse_options(cli, &options);
	ok = gather(cli, &options, &summaries);
	/* Each node would read the fleet's file for an answer that is merged elsewhere. */
	if (cli->config.topology_given.len || options.fan_out.from.len ||
	    cli->format != FORMAT_JSON)
		options.clues.topology = cli_topology(cli);
	ok &= !cli->topology_failed;
	if (summaries.len == 1 && cli->format == FORMAT_JSON)
		print_answer(&summaries, &options.clues);
	else if (summaries.len || options.clues.log.files)
		print(cli->format, &summaries, &options.clues);

	node_summaries_free(&summaries);
	archive_free(&options.archive);
	fan_out_free(&options.fan_out);
	strings_free(&options.logs);
	strings_free(&options.clues.peers);
	job_log_free(&options.clues.log);
	free(options.job);
	return !ok;
}

const struct command cmd_explain = {
	.name = "explain",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Name what killed or slowed a job",
	.formats = FORMAT(JSON) | FORMAT(HOSTLIST),
	.flags = COMMAND_SELECTS | COMMAND_NO_HOST | COMMAND_TOPOLOGY,
	.run = run,
};
