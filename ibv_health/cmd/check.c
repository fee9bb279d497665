// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* ibv_health check: may a job run here? */
#include "cmd/commands.h"
#include "cmd/hosts.h"
#include "render/cluster.h"
#include "render/host_json.h"
#include "render/ibstat_json.h"
#include "render/prometheus.h"
#include "render/report.h"
#include "verdict/check.h"
#include "verdict/verdict.h"

struct check_options {
	struct cli *cli;
	struct check check;
	bool brief, traffic;
};

static void parse(struct check_options *opts)
{
	struct cli *cli = opts->cli;
	struct overrides *given = &cli->config.policy.given;
	const struct cli_option options[] = {
		{ "expect-ports", "N|all", "need this many good ports",
		  SETTING_PORTS, &given->ports },
		{ "min-rate", "GBPS", "a good port is at least this fast",
		  SETTING_MIN_RATE, &given->minimums.rate_mbps },
		{ "min-lanes", "N", "and this wide", SETTING_COUNT,
		  &given->minimums.lanes },
		{ "min-mtu", "BYTES", "and has at least this MTU",
		  SETTING_COUNT, &given->minimums.mtu_bytes },
		{ "link-layer", "NAME",
		  "judge only InfiniBand, Ethernet or EFA ports",
		  SETTING_LINK_LAYER, &given->minimums.link_layer },
		{ "gpu", "NAME|auto",
		  "take the count and rate from the GPU product",
		  SETTING_STRING, &given->gpu },
		{ "window", "DUR", "judge the counters over this long",
		  SETTING_DURATION, &opts->check.window_ms },
		{ "state-file", "FILE",
		  "judge them since the last run, and remember faults",
		  SETTING_STRING, &opts->check.state_path },
		{ "no-open", NULL, "read sysfs only, and open no device",
		  SETTING_FLAG, &given->no_open },
		{ "brief", NULL, "one line, the same on nodes that are alike",
		  SETTING_FLAG, &opts->brief },
		{ "traffic", NULL, "add what each port carried and lost",
		  SETTING_FLAG, &opts->traffic },
		{},
	};

	cli_parse(cli, options);
	hosts_check_gpu(cli);

	if (cli->from_ibstat &&
	    (opts->check.window_ms || opts->check.state_path))
		cli_usage_error(
			cli,
			"saved text has no counters: --window and --state-file do not apply");
	if (opts->brief && cli->format != FORMAT_TEXT)
		cli_usage_error(cli, "--brief is a form of the text format");
	if (opts->traffic && !opts->check.window_ms && !opts->check.state_path)
		cli_usage_error(cli,
				"--traffic needs --window or --state-file");
	if (opts->traffic &&
	    (cli->exit_style == EXIT_NPD || cli->format != FORMAT_TEXT))
		cli_usage_error(
			cli,
			"--traffic adds lines to the text format, and goes with no other");
	if (cli->exit_style == EXIT_HOOK && !opts->check.state_path)
		cli_usage_error(cli, "--exit-status hook needs --state-file");
	if (cli->exit_style == EXIT_NPD && cli->format != FORMAT_TEXT)
		cli_usage_error(cli,
				"--exit-status npd prints one line of text");
}

/* No more than the verdict and its format need: a read may cost a firmware command. */
static source_set needed(const struct cli *cli)
{
	source_set wanted = verdict_sources(&cli->config);

	if (!cli->config.policy.no_open)
		wanted |= FROM_HEALTH |
			  (cli->format == FORMAT_TEXT ? 0 : FROM_SPEED);
	return wanted;
}

static void print_text(const struct check_options *opts,
		       const struct host *host, const struct report *report)
{
	char *line = opts->brief ? report_brief(report, host) :
				   report_describe_ports(report, host);

	if (opts->brief) {
		puts(line);
	} else {
		report_print_summary(stdout, report, line, cli_colour());
		report_print_findings(stdout, report, cli_colour());
		report_print_left_out(stdout, report);
	}
	free(line);
}

static void print_host(const struct check_options *opts,
		       const struct host *host, const struct report *report)
{
	switch (opts->cli->format) {
	case FORMAT_JSON:
		json_print(stdout, json_host(host, report));
		break;
	case FORMAT_PROMETHEUS:
		prometheus_print_report(stdout, report);
		prometheus_print_host(stdout, host, NULL);
		break;
	case FORMAT_IBSTAT_JSON:
		ibstat_json_print(stdout, host, report);
		break;
	default:
		print_text(opts, host, report);
	}
}

static void print_short(const struct check_options *opts,
			const struct cluster *cluster)
{
	const struct report *reports = cluster->reports.at;
	char *line;

	if (cluster->hosts.len == 1 && !opts->brief) {
		line = report_describe_ports(reports, cluster->hosts.at);
		report_print_short_summary(stdout, reports, line);
	} else {
		line = cluster->hosts.len == 1 ?
			       report_brief_details(reports,
						    cluster->hosts.at) :
			       cluster_describe_totals(cluster);
		report_print_short(stdout, cluster_status(cluster), line);
	}
	free(line);
}

/* A hook drains on unknown only if that lasts, and is not about its own file. */
static int hook_status(const struct check_options *opts,
		       const struct report *report)
{
	int status = severity_exit_status(report->status);
	bool undecided = false;

	if (report->status != SEVERITY_UNKNOWN)
		return status;
	vec_for_each(finding, &report->findings) {
		if (finding->severity != SEVERITY_UNKNOWN ||
		    (finding->code == FINDING_NO_DEVICES &&
		     opts->check.lacks_adapter))
			continue;
		if (finding->has_lasted)
			return status;
		undecided = true;
	}
	return undecided ? EXIT_UNDECIDED : 0;
}

static int print_verdict(const struct check_options *opts,
			 const struct cluster *cluster)
{
	const struct hosts *hosts = &cluster->hosts;
	const struct cli *cli = opts->cli;

	if (cli->exit_style == EXIT_NPD) {
		print_short(opts, cluster);
	} else if (hosts->len == 1) {
		print_host(opts, hosts->at, cluster->reports.at);
	} else if (cli->format == FORMAT_TEXT) {
		cluster_print_text(stdout, cluster, opts->brief, cli_colour());
	} else if (cli->format == FORMAT_JSON) {
		cluster_print_json(stdout, cluster);
	} else {
		diag("that format describes one host, but the text holds %zu; use text or json",
		     hosts->len);
		return cli_failure(cli);
	}
	if (cli->exit_style == EXIT_HOOK)
		return hook_status(opts, cluster->reports.at);
	return cli_verdict(cli, cluster_status(cluster));
}

/* Text that cannot be used still gets a verdict, in the format asked for. */
static void check_text(struct cli *cli, struct cluster *cluster)
{
	char *error = hosts_judge_text(cli, cluster);

	if (error) {
		static const enum severity defaults[FINDING_CODES];
		struct report *report = vec_push(&cluster->reports);

		diag("%s", error);
		(void)vec_push(&cluster->hosts);
		finding_advise(
			report_add(report, FINDING_IBSTAT_ERROR, NULL,
				   NUMBER_UNKNOWN, "%s", error),
			"Save the output of ibstat, ibstatus, ibv_devinfo or rdma link, and name that file.");
		report_finish(report, defaults);
		free(error);
	}
}

static int run(struct cli *cli)
{
	struct check_options opts = { .cli = cli,
				      .check.config = &cli->config };
	struct strbuf traffic; /* its lines follow the verdict */
	struct cluster cluster = {};
	int status;

	parse(&opts);
	strbuf_open(&traffic);
	opts.check.traffic = opts.traffic ? traffic.file : NULL;
	if (cli->from_ibstat) {
		check_text(cli, &cluster);
	} else {
		check_host(&opts.check, needed(cli), vec_push(&cluster.hosts),
			   vec_push(&cluster.reports));
		hosts_add_far_ends(cli, cluster.hosts.at, cluster.reports.at);
	}
	status = print_verdict(&opts, &cluster);
	fputs(strbuf_close(&traffic), stdout);

	cluster_free(&cluster);
	free(opts.check.state_path);
	free(traffic.text);
	return status;
}

const struct command cmd_check = {
	.name = "check",
	.operands = "[DEVICE[/PORT]...]",
	.summary = "Judge whether a job may run here",
	.formats = FORMAT(JSON) | FORMAT(PROMETHEUS) | FORMAT(IBSTAT_JSON),
	.flags = COMMAND_NAGIOS | COMMAND_SELECTS | COMMAND_FROM_IBSTAT |
		 COMMAND_EXIT_STATUS | COMMAND_TOPOLOGY,
	.run = run,
};
