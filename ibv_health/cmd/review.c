// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health review: which nodes differ, and which cables are bad or crossed? */
#include <sys/param.h>

#include "cmd/archive.h"
#include "cmd/commands.h"
#include "cmd/fan_out.h"
#include "cmd/hosts.h"
#include "review/merge/merge.h"
#include "review/node/describe.h"
#include "review/node/link_record.h"
#include "review/print.h"
#include "verdict/check.h"
#include "verdict/memory.h"
#include "verdict/verdict.h"

#define DEFAULT_SPAN_MS (7 * DAY_MS)

struct review_options {
	struct archive archive;
	struct fan_out fan_out;
	bool all;
};

static void parse_review_options(struct cli *cli, struct review_options *it)
{
	struct archive *archive = &it->archive;
	const struct cli_option options[] = {
		{ "dir", "DIR", "this node's history (" HISTORY_DIR ")",
		  SETTING_LIST, &archive->dirs },
		{ "since", "TIME", "from that day on, in UTC (-7d)",
		  SETTING_STRING, &archive->since },
		{ "until", "TIME", "up to that day", SETTING_STRING,
		  &archive->until },
		FAN_OUT_OPTIONS(&it->fan_out),
		{ "all", NULL, "cut no list short; in CSV, every link",
		  SETTING_FLAG, &it->all },
		{ "no-open", NULL, "read sysfs only, and open no device",
		  SETTING_FLAG, &cli->config.policy.given.no_open },
		{},
	};

	cli_parse(cli, options);
	hosts_check_gpu(cli);
	if (it->fan_out.from.len &&
	    (archive->dirs.len || archive->since || archive->until ||
	     cli->sysroot || cli->config.selection.only.len ||
	     cli->config.exclude.len))
		cli_usage_error(
			cli,
			"with --from, --dir, --since, --until, --sysroot, --exclude and devices belong in the command that the nodes run");
	if (it->fan_out.sets.len && !it->fan_out.from.len)
		cli_usage_error(cli, "--nodes needs --from");
	if (archive->dirs.len > 1)
		cli_usage_error(
			cli,
			"a node has one history, so give --dir once; --from merges several nodes");
	if (!archive->dirs.len && cli->sysroot)
		strings_add(&archive->dirs,
			    xasprintf("%s" HISTORY_DIR, cli->sysroot));
	archive_finish_options(archive, cli);
	fan_out_finish_options(&it->fan_out, cli);
}

static void review_this_node(const struct cli *cli,
			     const struct archive *archive,
			     struct reviewed_node *node)
{
	const struct window *window = &archive->window;
	uint64_t until_ms = MIN(window->until_ms, window->now_ms);
	struct check check = { .config = &cli->config };
	struct report report = {};
	struct repairs repairs;
	struct host host;

	check_host(&check,
		   verdict_sources(&cli->config) | REVIEW_SOURCES |
			   (cli->config.policy.no_open ? 0 : FROM_HEALTH),
		   &host, &report);
	describe_node(&host, &report, node);
	node->lacks_adapter = check.lacks_adapter;
	node->last_day = until_ms / DAY_MS;
	node->first_day =
		(window->has_since ? MIN(window->since_ms, until_ms) :
				     minus_capped(until_ms, DEFAULT_SPAN_MS)) /
		DAY_MS;
	repairs = memory_read_repairs(&host);
	vec_for_each(repair, &repairs)
		repair->time_ms = minus_capped(host.wall_ms,
					       minus_capped(host.start_ms,
							    repair->time_ms));
	record_links(&(struct link_request){ *archive->dirs.at,
					     &cli->config.selection, &repairs },
		     node);
	repairs_free(&repairs);
	report_free(&report);
	host_free(&host);
}

static int run(struct cli *cli)
{
	struct review_options options = {};
	struct reviewed_nodes nodes = {};
	const struct answer_sink sink = review_sink(&nodes);
	struct review review;
	bool merges, ok;
	int status;

	parse_review_options(cli, &options);
	merges = options.fan_out.from.len;
	ok = fan_out_gather(&options.fan_out, &sink);
	if (!merges)
		review_this_node(cli, &options.archive, vec_push(&nodes));
	/* Each node would read the fleet's file for an answer that is merged elsewhere. */
	review_merge(&nodes,
		     merges || cli->config.topology_given.len ||
				     cli->format != FORMAT_JSON ?
			     cli_topology(cli) :
			     NULL,
		     &review);
	review.lacks_a_file = !ok || cli->topology_failed;
	if (review.lacks_a_file)
		review.status = MAX(review.status, SEVERITY_UNKNOWN);

	if (cli->format == FORMAT_JSON)
		review_print_json(stdout, &review, !merges);
	else if (cli->format == FORMAT_CSV)
		review_print_csv(stdout, &review, options.all);
	else
		review_print_text(stdout, &review, options.all, cli_colour());
	status = severity_exit_status(review.status);

	review_free(&review);
	reviewed_nodes_free(&nodes);
	archive_free(&options.archive);
	fan_out_free(&options.fan_out);
	return status;
}

const struct command cmd_review = {
	.name = "review",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "List the odd nodes, the bad cables and the crossed ones",
	.formats = FORMAT(JSON) | FORMAT(CSV),
	.flags = COMMAND_NAGIOS | COMMAND_SELECTS | COMMAND_TOPOLOGY,
	.run = run,
};
