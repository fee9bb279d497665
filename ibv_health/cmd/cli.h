/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* What every command shares: its description, common options and exit. */
#ifndef IBV_HEALTH_CMD_CLI_H
#define IBV_HEALTH_CMD_CLI_H

#include "base/diag.h"
#include "config/run_config.h"
#include "config/setting.h"
#include "model/finding.h"
#include "render/samples.h"
#include "topology/topology.h"

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_PROMETHEUS,
	FORMAT_IBSTAT_JSON,
	FORMAT_HOSTLIST,
};

#define FORMAT(name) (1U << FORMAT_##name)

#define EXIT_USAGE 2

enum exit_style {
	EXIT_NAGIOS,
	EXIT_NPD, /* node-problem-detector's statuses, and its one short line */
	EXIT_HOOK, /* Nagios's, and EXIT_UNDECIDED */
};

/* For a hook: there is no reason to drain the node, and none to resume it. */
#define EXIT_UNDECIDED 4

enum command_flags {
	/* Exits as a Nagios plugin: 3 for a usage error and for a failure. */
	COMMAND_NAGIOS = 1 << 0,
	/* Operands are DEVICE[/PORT] and go to cli->config.selection. */
	COMMAND_SELECTS = 1 << 1,
	COMMAND_FROM_IBSTAT = 1 << 2,
	/* ibstat's grammar: fails with 255 and reads no configuration. */
	COMMAND_IBSTAT = 1 << 3,
	/* Examines no host, so --help lists neither --sysroot nor --timeout. */
	COMMAND_NO_HOST = 1 << 4,
	/* Needs the real devices, so --help does not list --sysroot. */
	COMMAND_LIVE_ONLY = 1 << 5,
	/* Takes --exit-status, which can replace Nagios's convention. */
	COMMAND_EXIT_STATUS = 1 << 6,
	COMMAND_TOPOLOGY = 1 << 7,
};

struct cli;

struct command {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary; /* an imperative, without a full stop */
	unsigned int formats; /* FORMAT()s besides text */
	unsigned int flags;
	/* Calls cli_parse() first. Returns the exit status. */
	int (*run)(struct cli *cli);
};

/* A table of these ends with an empty one. One may replace a common option. */
struct cli_option {
	const char *name; /* without the dashes; never abbreviated */
	const char *value_name; /* NULL for a SETTING_FLAG */
	const char *help; /* NULL for one that is accepted, but of no use here */
	enum setting_type type;
	void *target;
};

/* For the commands that fill in a struct sampling. */
#define SAMPLING_OPTIONS(sampling)                                           \
	{ "interval", "DUR", "the time between samples (1s)",                \
	  SETTING_DURATION, &(sampling)->interval_ms },                      \
	{                                                                    \
		"count", "N", "stop after so many intervals", SETTING_COUNT, \
			&(sampling)->count                                   \
	}

struct cli {
	const struct command *command;
	/* From the command word on. */
	int argc;
	char **argv;

	/* Set by cli_parse(), which has also applied --sysroot. */
	enum format format;
	char *from_ibstat;
	struct run_config config;
	struct strings operands; /* unless COMMAND_SELECTS */
	enum exit_style exit_style;
	char *sysroot; /* or NULL */

	bool topology_failed; /* set by cli_topology() */

	/* As given, or read when needed; only cli.c reads them. */
	struct topology *topology;
	char *format_name, *config_path, *exit_status;
	bool json;
};

/* Parses the options and reads the configuration. Exits on an error or --help. */
void cli_parse(struct cli *cli, const struct cli_option *options);

/*
 * The two halves of that, for a command with a grammar of its own. The first
 * takes the common option at argv[index], and returns the words that it used.
 */
int cli_take_common(struct cli *cli, int index);
void cli_finish(struct cli *cli);

/* The end of --help: the command's options, the common ones and the formats. */
void cli_print_options(struct cli *cli, const struct cli_option *options,
		       FILE *out);
/* One line of it, for an option that no table has. */
void cli_print_option(FILE *out, const char *words, const char *help);

void cli_usage_error(const struct cli *cli, const char *fmt, ...) PRINTF(2, 3)
	__attribute__((noreturn));
/* The exit status for a verdict. */
int cli_verdict(const struct cli *cli, enum severity status);
/* The exit status for a failure that is not the user's wording. */
int cli_failure(const struct cli *cli);
enum samples_form cli_samples_form(const struct cli *cli);
/* Reads it at the first call. NULL if there is none, or no file of it can be used. */
const struct topology *cli_topology(struct cli *cli);
/* Whether standard output is a terminal and NO_COLOR is not set. */
bool cli_colour(void);

/* Runs the command and checks that its output arrived. */
int cli_run(const struct command *command, int argc, char **argv);

#endif
