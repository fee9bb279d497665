// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Gets the hosts that a command examines: this one, a sysroot or saved text. */
#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "cmd/hosts.h"
#include "rules/gpu.h"
#include "rules/judge.h"
#include "saved/text.h"

struct reader_options hosts_options(const struct cli *cli)
{
	return (struct reader_options){
		.selection = &cli->selection,
		.timeout_ms = cli->timeout_ms,
	};
}

source_set hosts_verdict_sources(const struct cli *cli)
{
	source_set wanted = sources_for(USE_CHECK);

	if (cli->selection.only.len)
		wanted &= ~FROM(PCI);
	if (cli->policy.gpu)
		wanted |= FROM(GPU);
	vec_for_each(port, &cli->policy.ports)
		if (port->netdev_mtu || port->bond_members || port->pkey ||
		    port->ipoib)
			wanted |= FROM(SETTINGS);
	return wanted;
}

void hosts_check_gpu(const struct cli *cli)
{
	if (!gpu_is_known(&cli->policy))
		cli_usage_error(
			cli,
			"unknown GPU product '%s'; ibv_health-check(8) lists them, and a [gpu NAME] section in the configuration adds one",
			cli->policy.gpu);
}

void hosts_collect(const struct cli *cli, source_set wanted, struct host *host)
{
	const struct reader_options options = hosts_options(cli);

	reader_once(&options, wanted, host);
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
	int err = file_stream(path, SAVED_TEXT_MAX_SIZE,
			      is_pipe ? FILE_NO_TIMEOUT : cli->timeout_ms,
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
	cli_match(((struct judging *)context)->cli,
		  &(struct host){ .name = (char *)name, .from_text = true });
}

static void judge_newest(void *context)
{
	const struct judging *judging = context;
	const struct cli *cli = judging->cli;
	struct hosts *hosts = &judging->cluster->hosts;
	struct host *host = &hosts->at[hosts->len - 1];
	struct report *report = vec_push(&judging->cluster->reports);

	judge_host(&(struct exam){ .host = host,
				   .policy = &cli->policy,
				   .selection = &cli->selection,
				   .report = report });
	if (cli->format != FORMAT_TEXT)
		strings_copy(&report->config_files, &cli->applied);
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
			     .selection = &cli->selection,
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
		error = read_text(cli, &(struct saved_output){
					       .selection = &cli->selection,
					       .hosts = hosts,
					       .coming = match_host,
					       .context = &(struct judging){
						       cli, NULL } });
	else
		hosts_collect(cli, wanted, vec_push(hosts));
	if (error)
		diag("%s", error);
	free(error);
	return hosts->len;
}

static int compare_naturally(const void *a, const void *b)
{
	const struct device *x = a, *y = b;

	return strverscmp(x->name, y->name);
}

void hosts_order_for_table(struct host *host)
{
	vec_sort(&host->devices, compare_naturally);
}

bool hosts_report_problems(const struct host *host)
{
	struct strings problems = {};
	bool any;

	host_list_problems(host, &problems);
	vec_for_each(problem, &problems) {
		if (host->from_text && host->name)
			diag("%s: %s", host->name, *problem);
		else
			diag("%s", *problem);
	}
	any = problems.len;
	strings_free(&problems);
	return any;
}

bool hosts_report_missing(const struct cli *cli, const struct host *host)
{
	bool any = false;

	vec_for_each(only, &cli->selection.only) {
		struct selector device = { only->device, NUMBER_UNKNOWN,
					   only->is_glob };

		if (selection_withdraws(&cli->selection, only))
			continue;
		if (host_lacks(host, &device))
			diag("there is no RDMA device '%s'", only->device);
		else if (host_lacks(host, only))
			diag("'%s' has no port %" PRIu64, only->device,
			     only->port.value);
		else
			continue;
		any = true;
	}
	return any;
}
