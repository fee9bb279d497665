// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What every command shares: its description, common options and exit. */
#include <unistd.h>

#include "base/text.h"
#include "base/tty.h"
#include "cmd/cli.h"
#include "hostio/hostfs.h"
#include "render/report.h"
#include "topology/read.h"

#define COMMON_OPTIONS 10
#define OPTION_WIDTH 24

static const char *const format_names[] = {
	[FORMAT_TEXT] = "text",
	[FORMAT_JSON] = "json",
	[FORMAT_CSV] = "csv",
	[FORMAT_PROMETHEUS] = "prometheus",
	[FORMAT_IBSTAT_JSON] = "ibstat-json",
	[FORMAT_HOSTLIST] = "hostlist",
};

static void common_options(struct cli *cli,
			   struct cli_option options[COMMON_OPTIONS])
{
	unsigned int flags = cli->command->flags;
	bool has_formats = cli->command->formats;
	bool reads_host = !(flags & COMMAND_NO_HOST);
	bool replays = reads_host && !(flags & COMMAND_LIVE_ONLY);

	if (flags & COMMAND_EXIT_STATUS)
		*options++ = (struct cli_option){
			"exit-status", "npd|hook",
			"exit for node-problem-detector, or for a drain hook",
			SETTING_STRING, &cli->exit_status
		};
	*options++ = (struct cli_option){
		"format", "FORMAT",
		has_formats ? "print in this format (text)" : NULL,
		SETTING_STRING, &cli->format_name
	};
	if (cli->command->formats & FORMAT(JSON))
		*options++ = (struct cli_option){ "json", NULL,
						  "short for --format json",
						  SETTING_FLAG, &cli->json };
	*options++ = (struct cli_option){
		"sysroot", "DIR",
		replays ? "examine the host whose / is DIR" : NULL,
		SETTING_STRING, &cli->sysroot
	};
	if (flags & COMMAND_FROM_IBSTAT)
		*options++ = (struct cli_option){
			"from-ibstat", "FILE",
			"read saved ibstat or the like; - is standard input",
			SETTING_STRING, &cli->from_ibstat
		};
	if (flags & COMMAND_TOPOLOGY)
		*options++ = (struct cli_option){
			"topology", "FILE",
			"saved ibnetdiscover or lldpcli output; repeatable",
			SETTING_LIST, &cli->config.topology_given
		};
	*options++ = (struct cli_option){
		"exclude", "GLOB",
		"leave out these devices or functions; repeatable",
		SETTING_LIST, &cli->config.exclude
	};
	*options++ = (struct cli_option){
		"timeout", "DUR",
		reads_host ? "give up on a device after this long (5s)" : NULL,
		SETTING_DURATION, &cli->config.timeout_ms
	};
	if (!(flags & COMMAND_IBSTAT))
		*options++ = (struct cli_option){
			"config", "FILE",
			"this file or directory instead of /etc/rdma's",
			SETTING_STRING, &cli->config_path
		};
	*options = (struct cli_option){};
}

static const struct cli_option *find_option(const struct cli_option *option,
					    const char *name, size_t len)
{
	for (; option && option->name; option++)
		if (strlen(option->name) == len &&
		    !strncmp(option->name, name, len))
			return option;
	return NULL;
}

void cli_print_option(FILE *out, const char *words, const char *help)
{
	fprintf(out, "  %-*s  %s\n", OPTION_WIDTH, words, help);
}

static void print_table(const struct cli_option *option,
			const struct cli_option *replacements, FILE *out)
{
	for (; option && option->name; option++)
		if (option->help && !find_option(replacements, option->name,
						 strlen(option->name)))
			cli_print_option(out,
					 format_path("--%s %s", option->name,
						     option->value_name ?: ""),
					 option->help);
}

static char *format_list(const struct command *command)
{
	struct strbuf list;
	FILE *out = strbuf_open(&list);

	fputs(format_names[FORMAT_TEXT], out);
	for (size_t i = FORMAT_TEXT + 1; i < ARRAY_SIZE(format_names); i++)
		if (command->formats & 1U << i)
			fprintf(out, ", %s", format_names[i]);
	return strbuf_close(&list);
}

void cli_print_options(struct cli *cli, const struct cli_option *options,
		       FILE *out)
{
	struct cli_option common[COMMON_OPTIONS];
	char *formats = format_list(cli->command);

	common_options(cli, common);
	print_table(options, NULL, out);
	print_table(common, options, out);
	fputc('\n', out);
	if (cli->command->formats)
		fprintf(out, "Formats: %s\n", formats);
	free(formats);
}

static void __attribute__((noreturn))
help(struct cli *cli, const struct cli_option *options)
{
	const struct command *command = cli->command;

	printf("Usage: ibv_health %s [OPTION...] %s\n%s\n\n", command->name,
	       command->operands ?: "", command->summary);
	cli_print_options(cli, options, stdout);
	printf("See ibv_health-%s(8).\n", command->name);
	exit(output_flush() ? 0 : cli_failure(cli));
}

void cli_usage_error(const struct cli *cli, const char *fmt, ...)
{
	char *message;
	va_list ap;

	va_start(ap, fmt);
	message = xvasprintf(fmt, ap);
	va_end(ap);
	diag("%s", message);
	/* It shows standard output alone. */
	if (cli->exit_style == EXIT_NPD)
		report_print_short(stdout, SEVERITY_UNKNOWN, message);
	free(message);
	exit(cli->command->flags & COMMAND_NAGIOS ? cli_failure(cli) :
						    EXIT_USAGE);
}

int cli_verdict(const struct cli *cli, enum severity status)
{
	if (cli->exit_style != EXIT_NPD)
		return severity_exit_status(status);
	return status == SEVERITY_UNKNOWN ? 2 : status == SEVERITY_CRITICAL;
}

int cli_failure(const struct cli *cli)
{
	if (cli->command->flags & COMMAND_IBSTAT)
		return 255;
	if (cli->exit_style == EXIT_HOOK)
		return EXIT_UNDECIDED;
	if (cli->command->flags & COMMAND_NAGIOS)
		return cli_verdict(cli, SEVERITY_UNKNOWN);
	return 1;
}

static int take_option(struct cli *cli, int index,
		       const struct cli_option *option)
{
	const char *word = cli->argv[index], *equals = strchrnul(word, '=');
	const char *value = *equals ? equals + 1 : NULL, *expected;
	size_t len = equals - word - 2;
	int used = 1;

	if (strncmp(word, "--", 2))
		return 0;
	option = find_option(option, word + 2, len);
	if (!option)
		return 0;

	if (option->type == SETTING_FLAG) {
		if (value)
			cli_usage_error(cli, "--%s takes no value",
					option->name);
		value = "yes";
	} else if (!value) {
		if (index + used == cli->argc)
			cli_usage_error(cli, "--%s needs a value: %s",
					option->name, option->value_name);
		value = cli->argv[index + used++];
	}
	expected = setting_parse(option->type, value, option->target);
	if (expected)
		cli_usage_error(cli, "bad value '%s' for --%s: expected %s",
				value, option->name, expected);
	return used;
}

int cli_take_common(struct cli *cli, int index)
{
	struct cli_option common[COMMON_OPTIONS];

	common_options(cli, common);
	return take_option(cli, index, common);
}

static void take_operand(struct cli *cli, const char *word)
{
	if (!cli->command->operands)
		cli_usage_error(cli, "%s takes no operand, but got '%s'",
				cli->command->name, word);
	if (!(cli->command->flags & COMMAND_SELECTS))
		strings_add(&cli->operands, xstrdup(word));
	else if (!selection_add(&cli->config.selection, word, false))
		cli_usage_error(
			cli,
			"expected DEVICE, DEVICE/PORT or a list of them with commas, not '%s'",
			word);
}

void cli_parse(struct cli *cli, const struct cli_option *options)
{
	bool only_operands = false;

	for (int i = 1, used; i < cli->argc; i += used) {
		const char *word = cli->argv[i];

		used = 1;
		if (only_operands || word[0] != '-' || !word[1]) {
			take_operand(cli, word);
		} else if (!strcmp(word, "--")) {
			only_operands = true;
		} else if (!strcmp(word, "-h") || !strcmp(word, "--help")) {
			help(cli, options);
		} else {
			used = take_option(cli, i, options) ?:
				       cli_take_common(cli, i);
			if (!used)
				cli_usage_error(
					cli,
					"unknown option '%s'; see ibv_health %s --help",
					word, cli->command->name);
		}
	}
	cli_finish(cli);
}

static void choose_format(struct cli *cli)
{
	const char *name = cli->format_name ?: cli->json ? "json" : "text";
	unsigned int formats = cli->command->formats | FORMAT(TEXT);

	if (cli->json && strcasecmp(name, "json"))
		cli_usage_error(cli, "--json contradicts --format %s", name);
	for (cli->format = 0; cli->format < ARRAY_SIZE(format_names);
	     cli->format++)
		if ((formats & 1U << cli->format) &&
		    !strcasecmp(name, format_names[cli->format]))
			return;
	cli_usage_error(cli, "no format '%s' here; there are: %s", name,
			format_list(cli->command));
}

/* Reads what [match] asks about, under the deadline and without any device. */
static void read_facts(const struct cli *cli, struct host *host)
{
	char *all = (char *)"*";
	const struct selection none = { .exclude = { &all, 1, 1 } };
	const struct reader_options options = {
		.selection = &none, .timeout_ms = cli->config.timeout_ms
	};

	reader_once(&options, cli->config.files.sources, host);
	for_each_source(id, host->sources.late)
		cli_usage_error(
			cli,
			"cannot tell which configuration applies: no answer about %s within the timeout",
			source_infos[id].subject);
}

static void read_config(struct cli *cli)
{
	struct config_files *files = &cli->config.files;
	struct host host = { .from_text = cli->from_ibstat };
	char *error = NULL;

	cli->config.place =
		(struct config_place){ cli->config_path, cli->sysroot };
	/* This machine's own configuration says nothing of the hosts in a text. */
	if (cli->config_path || !cli->from_ibstat)
		error = config_files_load(files, cli->config.place,
					  cli->config.timeout_ms);
	if (error)
		cli_usage_error(cli, "%s", error);
	if (cli->from_ibstat && files->all.len > 1 &&
	    (files->sources & ~FROM(HOST_NAME)))
		cli_usage_error(
			cli,
			"saved text shows no product or GPU for [match] to go by; name one file of %s",
			cli->config_path);
	if (files->sources && !cli->from_ibstat)
		read_facts(cli, &host);
	config_files_match(files, &host);
	if (cli->config_path && !cli->from_ibstat && files->all.len == 1 &&
	    !files->all.at->applies)
		diag("%s does not apply: its [match] is for other nodes",
		     files->all.at->path);
	host_free(&host);
}

void cli_finish(struct cli *cli)
{
	int err;

	if (cli->exit_status && cli->exit_style == EXIT_NAGIOS &&
	    strcasecmp(cli->exit_status, "nagios"))
		cli_usage_error(
			cli,
			"bad value '%s' for --exit-status: expected nagios, npd or hook",
			cli->exit_status);
	choose_format(cli);
	if (cli->sysroot && cli->from_ibstat)
		cli_usage_error(
			cli,
			"--sysroot and --from-ibstat name two sources; give one");
	err = cli->sysroot ? hostfs_set_root(cli->sysroot) : 0;
	if (err)
		cli_usage_error(cli, "cannot use --sysroot %s: %s",
				cli->sysroot, strerror(err));

	cli->config.timeout_given = cli->config.timeout_ms;
	cli->config.timeout_ms = cli->config.timeout_ms ?: DEFAULT_TIMEOUT_MS;
	/* So far it holds the operands that begin with "^". */
	strings_move(&cli->config.exclude, &cli->config.selection.exclude);
	if (!(cli->command->flags & COMMAND_IBSTAT))
		read_config(cli);
	run_config_apply(&cli->config);
}

enum samples_form cli_samples_form(const struct cli *cli)
{
	if (cli->format == FORMAT_JSON)
		return SAMPLES_JSON;
	return cli->format == FORMAT_CSV ? SAMPLES_CSV : SAMPLES_TEXT;
}

const struct topology *cli_topology(struct cli *cli)
{
	if (!cli->topology && cli->config.topology.len) {
		cli->topology = xcalloc(1, sizeof(*cli->topology));
		cli->topology_failed =
			!topology_read(cli->topology, &cli->config.topology,
				       cli->config.timeout_ms);
	}
	return cli->topology && cli->topology->files.len ? cli->topology : NULL;
}

bool cli_colour(void)
{
	const char *no_colour = getenv("NO_COLOR");

	return tty_is_usable(STDOUT_FILENO) && !(no_colour && *no_colour);
}

/* It is known before parsing, as it also decides how an earlier word's error ends. */
static enum exit_style find_exit_style(int argc, char **argv)
{
	const char *value = "";

	for (int i = 1; i < argc && strcmp(argv[i], "--"); i++) {
		value = text_after(argv[i], "--exit-status=") ?: value;
		if (!strcmp(argv[i - 1], "--exit-status"))
			value = argv[i];
	}
	if (!strcasecmp(value, "npd"))
		return EXIT_NPD;
	return strcasecmp(value, "hook") ? EXIT_NAGIOS : EXIT_HOOK;
}

int cli_run(const struct command *command, int argc, char **argv)
{
	struct cli cli = { .command = command, .argc = argc, .argv = argv };
	int status;

	if (command->flags & COMMAND_EXIT_STATUS)
		cli.exit_style = find_exit_style(argc, argv);
	die_status = cli_failure(&cli);
	policy_init(&cli.config.policy);
	status = command->run(&cli);
	/* Critical outranks unknown, with or without its text. */
	if (!output_flush() &&
	    !((command->flags & COMMAND_NAGIOS) &&
	      status == cli_verdict(&cli, SEVERITY_CRITICAL)))
		status = cli_failure(&cli);

	if (cli.topology)
		topology_free(cli.topology);
	free(cli.topology);
	run_config_free(&cli.config);
	strings_free(&cli.operands);
	free(cli.from_ibstat);
	free(cli.format_name);
	free(cli.sysroot);
	free(cli.config_path);
	free(cli.exit_status);
	return status;
}
