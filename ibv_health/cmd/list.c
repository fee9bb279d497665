// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The two ibstat forms: ibstat's grammar, text and exit statuses. */
#include <errno.h>
#include <getopt.h>

#include "cmd/hosts.h"
#include "cmd/list.h"
#include "cmd/suggest.h"
#include "render/csv.h"
#include "render/host_json.h"
#include "render/ibstat.h"
#include "render/ibstat_json.h"
#include "render/problems.h"
#include "render/prometheus.h"

#define EXIT_PANIC 255

static const struct option ibstat_options[] = {
	{ "list_of_cas", no_argument, NULL, 'l' },
	{ "short", no_argument, NULL, 's' },
	{ "port_list", no_argument, NULL, 'p' },
	{ "config", required_argument, NULL, 'z' },
	{ "pkey-idx", required_argument, NULL, 'Y' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "debug", no_argument, NULL, 'd' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{},
};

static const struct command *const *commands;

void list_set_commands(const struct command *const *table)
{
	commands = table;
}

static void print_usage(struct cli *cli, FILE *out)
{
	if (cli->command == &cmd_ibstat) {
		fprintf(out,
			"Usage: ibv_health ibstat [OPTION...] [DEVICE [PORT]]\n%s\n",
			cmd_ibstat.summary);
	} else {
		fputs("Usage: ibv_health [OPTION...] [DEVICE [PORT]]\n"
		      "       ibv_health COMMAND [OPTION...] [DEVICE[/PORT]...]\n"
		      "       ibv_health help [COMMAND]\n"
		      "Show every RDMA device in ibstat's text, or run a command:\n\n",
		      out);
		for (const struct command *const *command = commands;
		     command && *command; command++)
			fprintf(out, "  %-10s %s\n", (*command)->name,
				(*command)->summary);
	}
	fputc('\n', out);
	cli_print_option(out, "-l, --list_of_cas",
			 "only the names of the devices");
	cli_print_option(out, "-s, --short", "the devices without their ports");
	cli_print_option(out, "-p, --port_list", "only the GUIDs of the ports");
	cli_print_option(out, "-V, --version", "the version");
	cli_print_option(out, "-d, -v, -z FILE, -Y N",
			 "accepted for ibstat's sake, and ignored");
	cli_print_options(cli, NULL, out);
	fputs("See ibv_health(8).\n", out);
}

/* The word is a device's name, so call this only once the run has failed. */
static bool suggest_for_operand(const struct cli *cli)
{
	return cli->command == &cmd_list && cli->operands.len &&
	       suggest_command(commands, cli->operands.at[0]);
}

/* Scripts may match on this, so it is ibstat's line, on ibstat's stream. */
static void check_pkey_index(const struct cli *cli, const char *text)
{
	char *end;
	long index = strtol(text, &end, 0);

	if (end != text && !*end && index >= 0 && index <= UINT16_MAX)
		return;
	printf("%s: iberror: failed: Invalid P_Key index \"%s\".  Requires an integer in the range [0, %u].\n",
	       cli->argv[0], text, UINT16_MAX);
	exit(EXIT_PANIC);
}

/* ibstat writes both to standard error, and counts --help as a usage error. */
static void __attribute__((noreturn))
answer_and_exit(struct cli *cli, int letter)
{
	bool plain = letter != '?' && (cli->command == &cmd_list ||
				       !strcmp(cli->argv[0], HELP_COMMAND));
	FILE *out = plain ? stdout : stderr;

	if (letter == 'V')
		fprintf(out, "ibv_health %s\n", IBV_HEALTH_VERSION);
	else if (letter != '?' || !suggest_for_operand(cli))
		print_usage(cli, out);
	if (!output_flush())
		exit(EXIT_PANIC);
	exit(plain || letter == 'V' ? 0 : EXIT_USAGE);
}

/*
 * Our options are matched whole before getopt sees them, so that they do not
 * make ibstat's abbreviations, such as --s, ambiguous. The leading "-" keeps
 * getopt from reordering the words.
 */
static enum ibstat_view parse(struct cli *cli)
{
	const char *letters =
		getenv("POSIXLY_CORRECT") ? "+lspz:Y:vdhV" : "-lspz:Y:vdhV";
	enum ibstat_view view = IBSTAT_FULL, asked;

	while (optind < cli->argc) {
		int used = cli_take_common(cli, optind), letter;

		optind += used;
		if (used)
			continue;
		letter = getopt_long(cli->argc, cli->argv, letters,
				     ibstat_options, NULL);
		if (letter == -1)
			break;
		if (letter == 1)
			strings_add(&cli->operands, xstrdup(optarg));
		else if (letter == 'Y')
			check_pkey_index(cli, optarg);
		else if (strchr("?hV", letter))
			answer_and_exit(cli, letter);

		asked = letter == 'p' ? IBSTAT_GUIDS :
			letter == 'l' ? IBSTAT_NAMES :
			letter == 's' ? IBSTAT_SHORT :
					IBSTAT_FULL;
		if (asked > view)
			view = asked;
	}
	while (optind < cli->argc)
		strings_add(&cli->operands, xstrdup(cli->argv[optind++]));
	cli_finish(cli);
	return view;
}

/* As in ibstat, a port that is no number is 0, and a negative one is all. */
static enum ibstat_view select_operands(struct cli *cli, enum ibstat_view view)
{
	struct selector *only;
	int port;

	if (!cli->operands.len)
		return view;
	only = vec_push(&cli->config.selection.only);
	only->device = xstrdup(cli->operands.at[0]);
	port = cli->operands.len > 1 ? strtol(cli->operands.at[1], NULL, 0) :
				       -1;
	if (view != IBSTAT_FULL || port < 0)
		return view;
	only->port = number_of(port);
	return IBSTAT_ONE_PORT;
}

/* No more than the output needs: each read may be a firmware command. */
static source_set needed(enum format format, enum ibstat_view view)
{
	if (format == FORMAT_IBSTAT_JSON)
		return FROM_LISTING | FROM_SPEED;
	if (format != FORMAT_TEXT)
		return FROM_LISTING | FROM_SPEED | FROM_TOPOLOGY |
		       FROM(HOST_NAME);
	switch (view) {
	case IBSTAT_NAMES:
		return 0;
	case IBSTAT_GUIDS:
		return FROM(PORTS) | FROM(ADDRESSES);
	case IBSTAT_SHORT:
		return FROM(PORTS) | FROM(IDENTITY);
	default:
		return FROM_LISTING | FROM_SPEED;
	}
}

static void print_hosts(const struct cli *cli, const struct hosts *hosts,
			enum ibstat_view view)
{
	const struct host *host = hosts->at;

	if (cli->format == FORMAT_CSV)
		csv_print_ports(stdout, hosts);
	else if (cli->format == FORMAT_TEXT)
		ibstat_print_hosts(stdout, hosts, view);
	else if (cli->format == FORMAT_JSON)
		json_print_hosts(stdout, hosts);
	else if (hosts->len > 1)
		cli_usage_error(
			cli,
			"that format describes one host, but the text holds %zu",
			hosts->len);
	else if (cli->format == FORMAT_PROMETHEUS)
		prometheus_print_host(stdout, host, NULL);
	else
		ibstat_json_print(stdout, host, NULL);
}

static int run(struct cli *cli)
{
	enum ibstat_view view = select_operands(cli, parse(cli));
	struct reader_options options = run_config_reading(&cli->config);
	struct hosts hosts = {};
	size_t devices = 0;
	int status = 0;

	options.ibstat_types_only = cli->command == &cmd_ibstat;
	if (!cli->from_ibstat)
		reader_once(&options, needed(cli->format, view),
			    vec_push(&hosts));
	else if (!hosts_read(cli, 0, &hosts))
		return EXIT_PANIC;

	vec_for_each(host, &hosts) {
		print_host_problems(host);
		print_missing_devices(&cli->config.selection, host);
		devices += host->devices.len;
		if (host->problems.len)
			status = EXIT_PANIC;
		if (cli->format == FORMAT_CSV)
			host_order_for_table(host);
	}
	if (cli->operands.len && !devices) {
		suggest_for_operand(cli);
		status = EXIT_PANIC;
	}
	if (!status)
		print_hosts(cli, &hosts, view);
	hosts_free(&hosts);
	return status;
}

#define LIST_FORMATS \
	(FORMAT(JSON) | FORMAT(CSV) | FORMAT(PROMETHEUS) | FORMAT(IBSTAT_JSON))

const struct command cmd_list = {
	.name = "",
	.formats = LIST_FORMATS,
	.flags = COMMAND_IBSTAT | COMMAND_FROM_IBSTAT,
	.run = run,
};

const struct command cmd_ibstat = {
	.name = "ibstat",
	.summary =
		"Show just the devices that ibstat shows, exactly as it does",
	.formats = LIST_FORMATS,
	.flags = COMMAND_IBSTAT | COMMAND_FROM_IBSTAT,
	.run = run,
};
