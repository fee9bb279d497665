// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gets the hosts that a command examines: this one, a sysroot or saved text. */
#include <errno.h>

#include "base/file.h"
#include "cmd/hosts.h"
#include "rules/gpu.h"
#include "rules/judge.h"
#include "saved/text.h"
#include "topology/findings.h"

void hosts_check_gpu(const struct cli *cli)
{
	if (!gpu_is_known(&cli->config.policy))
		cli_usage_error(
			cli,
			"unknown GPU product '%s'; ibv_health-check(8) lists them, and a [gpu NAME] section in the configuration adds one",
			cli->config.policy.gpu);
}

void hosts_collect(const struct cli *cli, source_set wanted, struct host *host)
{
	const struct reader_options options = run_config_reading(&cli->config);

	reader_once(&options, wanted, host);
}

void hosts_add_far_ends(struct cli *cli, const struct host *host,
			struct report *report)
{
	/* A healthy node does not read that of its configuration, which may be large. */
	if ((cli->config.topology_given.len || report_wants_topology(report)) &&
	    cli_topology(cli))
		report_add_far_ends(report, host, cli_topology(cli));
}

static void add_text(void *parser, const char *bytes, size_t len)
{
	saved_text_add(parser, bytes, len);
}

static char *read_text(const struct cli *cli, const struct saved_output *output)
{
	const char *path =
		strcmp(cli->from_ibstat, "-") ? cli->from_ibstat : NULL;
	struct saved_text *parser = saved_text_begin();
	char *reason, *error = NULL;
	/*
	 * pdsh across a cluster may take long, so its pipe has no timeout: neither
	 * "-" nor the /dev/fd/N of a shell's <(...).
	 */
	bool is_pipe = !path || !strncmp(path, "/dev/", strlen("/dev/"));
	int err =
		file_stream(path, SAVED_TEXT_MAX_SIZE,
			    is_pipe ? FILE_NO_TIMEOUT : cli->config.timeout_ms,
			    add_text, parser);

	if (err)
		saved_text_fail(parser,
				err == EFBIG ?
					"it is over the limit of 256 MiB" :
					strerror(err));
	reason = saved_text_end(parser, output);
	if (reason)
		error = xasprintf("%s%s: %s", err ? "cannot read " : "",
				  path ?: "standard input", reason);
	free(reason);
	return error;
}

struct judging {
	struct cli *cli;
	struct cluster *cluster; /* or NULL */
};

static void match_host(void *context, const char *name)
{
	run_config_match(&((struct judging *)context)->cli->config,
			 &(struct host){ .name = (char *)name,
					 .from_text = true });
}

static void judge_newest(void *context)
{
	const struct judging *judging = context;
	const struct cli *cli = judging->cli;
	struct hosts *hosts = &judging->cluster->hosts;
	struct host *host = &hosts->at[hosts->len - 1];
	struct report *report = vec_push(&judging->cluster->reports);

	judge_host(&(struct rule_input){ .host = host,
					 .policy = &cli->config.policy,
					 .selection = &cli->config.selection,
					 .report = report });
	if (cli->format != FORMAT_TEXT)
		strings_copy(&report->config_files, &cli->config.applied);
	hosts_add_far_ends(judging->cli, host, report);
	cluster_describe_newest(judging->cluster);
	/* The first host may stay the only one, whose verdict shows more. */
	if (cli->format != FORMAT_TEXT || hosts->len == 1)
		return;
	vec_for_each(device, &host->devices)
		device_free(device);
	vec_free(&host->devices);
}

char *hosts_judge_text(struct cli *cli, struct cluster *cluster)
{
	char *error = read_text(
		cli, &(struct saved_output){
			     .selection = &cli->config.selection,
			     .hosts = &cluster->hosts,
			     .coming = match_host,
			     .added = judge_newest,
			     .context = &(struct judging){ cli, cluster } });

	if (error)
		cluster_free(cluster);
	return error;
}

bool hosts_read(struct cli *cli, source_set wanted, struct hosts *hosts)
{
	char *error = NULL;

	if (cli->from_ibstat)
		error = read_text(
			cli,
			&(struct saved_output){
				.selection = &cli->config.selection,
				.hosts = hosts,
				.coming = match_host,
				.context = &(struct judging){ cli, NULL } });
	else
		hosts_collect(cli, wanted, vec_push(hosts));
	if (error)
		diag("%s", error);
	free(error);
	return hosts->len;
}
