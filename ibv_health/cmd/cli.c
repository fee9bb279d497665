// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What every command shares: its description, common options and exit. */
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cmd/cli.h"
#include "cmd/config.h"
#include "hostio/hostfs.h"
#include "render/report.h"

#define DEFAULT_TIMEOUT_MS 5000
#define COMMON_OPTIONS 9
#define OPTION_WIDTH 24

static const char *const format_names[] = {
	[FORMAT_TEXT] = "text",
	[FORMAT_JSON] = "json",
	[FORMAT_CSV] = "csv",
	[FORMAT_PROMETHEUS] = "prometheus",
	[FORMAT_IBSTAT_JSON] = "ibstat-json",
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
			"exit-status", "nagios|npd",
			"npd answers as node-problem-detector expects",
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
	*options++ =
		(struct cli_option){ "exclude", "GLOB",
				     "leave these devices alone; repeatable",
				     SETTING_LIST, &cli->selection.exclude };
	*options++ = (struct cli_option){
		"timeout", "DUR",
		reads_host ? "give up on a device after this long (5s)" : NULL,
		SETTING_DURATION, &cli->timeout_ms
	};
	if (!(flags & COMMAND_IBSTAT))
		*options++ =
			(struct cli_option){ "config", "FILE",
					     "instead of " CONFIG_PATH,
					     SETTING_STRING, &cli->config };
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
	exit(cli_flush() ? 0 : cli_failure(cli));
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
	if (cli->npd)
		report_print_short(stdout, SEVERITY_UNKNOWN, message);
	free(message);
	exit(cli->command->flags & COMMAND_NAGIOS ? cli_failure(cli) :
						    EXIT_USAGE);
}

int cli_verdict(const struct cli *cli, enum severity status)
{
	if (!cli->npd)
		return severity_exit_status(status);
	return status == SEVERITY_UNKNOWN ? 2 : status == SEVERITY_CRITICAL;
}

int cli_failure(const struct cli *cli)
{
	if (cli->command->flags & COMMAND_IBSTAT)
		return 255;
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
	else if (!selection_add(&cli->selection, word, false))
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

/* Returns the timeout that it sets, or 0. */
static uint64_t read_config(struct cli *cli)
{
	struct config config = { &cli->policy, &cli->selection.exclude, 0 };
	uint64_t timeout = cli->timeout_ms ?: DEFAULT_TIMEOUT_MS;
	const char *root = cli->config ? "" : cli->sysroot ?: "";
	const char *path = cli->config ?: CONFIG_PATH;
	char *bytes, *error;
	size_t len;
	int err;

	if (cli->config)
		err = file_slurp(path, CONFIG_MAX_SIZE, timeout, &bytes, &len);
	else
		err = hostfs_slurp(NULL, path, CONFIG_MAX_SIZE, timeout, &bytes,
				   &len);
	if (!cli->config && (err == ENOENT || err == ENOTDIR))
		return 0;
	if (err)
		cli_usage_error(cli, "cannot read %s%s: %s", root, path,
				err == EFBIG ? "it is over the limit of 1 MiB" :
					       strerror(err));
	/* It is what a failed command leaves behind a ">". */
	if (cli->config && !len && strcmp(path, "/dev/null"))
		cli_usage_error(
			cli,
			"%s is empty, and would pass every node; for no configuration, give --config /dev/null",
			path);
	error = config_parse(bytes, len, &config);
	if (error)
		cli_usage_error(cli, "%s%s:%s", root, path, error);
	vec_for_each(port, &cli->policy.ports)
		*vec_push(&cli->selection.configured) =
			(struct selector){ xstrdup(port->device),
					   number_of(port->num), false };
	return config.timeout_ms;
}

/* Any other pattern stays as it is: it may be for a name that no operand can give. */
static void split_exclusions(struct selection *selection)
{
	struct strings given = selection->exclude;

	selection->exclude = (struct strings){};
	vec_for_each(list, &given)
		if (!selection_add(selection, *list, true))
			strings_add(&selection->exclude, xstrdup(*list));
	strings_free(&given);
}

void cli_finish(struct cli *cli)
{
	uint64_t configured = 0;
	int err;

	if (cli->exit_status && !cli->npd &&
	    strcasecmp(cli->exit_status, "nagios"))
		cli_usage_error(
			cli,
			"bad value '%s' for --exit-status: expected nagios or npd",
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

	if (!(cli->command->flags & COMMAND_IBSTAT))
		configured = read_config(cli);
	split_exclusions(&cli->selection);
	cli->timeout_given = cli->timeout_ms;
	cli->timeout_ms = cli->timeout_ms ?: configured ?: DEFAULT_TIMEOUT_MS;
}

bool cli_colour(void)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
	       !(term && !strcmp(term, "dumb"));
}

bool cli_flush(void)
{
	static bool lost;
	int err = fflush(stdout) ? errno : 0;

	if (!lost && (err || ferror(stdout))) {
		lost = true;
		/* A reader that has seen enough, like head, needs no message. */
		if (err != EPIPE)
			diag("cannot write the output%s%s", err ? ": " : "",
			     err ? strerror(err) : "");
	}
	return !lost;
}

/* It is known before parsing, as it also decides how an earlier word's error ends. */
static bool asks_for_npd(int argc, char **argv)
{
	const char *value = NULL;

	for (int i = 1; i < argc && strcmp(argv[i], "--"); i++) {
		value = text_after(argv[i], "--exit-status=") ?: value;
		if (!strcmp(argv[i - 1], "--exit-status"))
			value = argv[i];
	}
	return value && !strcasecmp(value, "npd");
}

int cli_run(const struct command *command, int argc, char **argv)
{
	struct cli cli = { .command = command, .argc = argc, .argv = argv };
	int status;

	cli.npd = (command->flags & COMMAND_EXIT_STATUS) &&
		  asks_for_npd(argc, argv);
	die_status = cli_failure(&cli);
	policy_init(&cli.policy);
	status = command->run(&cli);
	/* Critical outranks unknown, with or without its text. */
	if (!cli_flush() && !((command->flags & COMMAND_NAGIOS) &&
			      status == cli_verdict(&cli, SEVERITY_CRITICAL)))
		status = cli_failure(&cli);

	policy_free(&cli.policy);
	selection_free(&cli.selection);
	strings_free(&cli.operands);
	free(cli.from_ibstat);
	free(cli.format_name);
	free(cli.sysroot);
	free(cli.config);
	free(cli.exit_status);
	return status;
}
