// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The command table. */
#include <fcntl.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "base/trace.h"
#include "cmd/commands.h"
#include "cmd/list.h"
#include "cmd/suggest.h"

static const struct command *const commands[] = {
	&cmd_check,    &cmd_repaired, &cmd_count,    &cmd_baseline, &cmd_watch,
	&cmd_record,   &cmd_history,  &cmd_explain,  &cmd_review,   &cmd_doctor,
	&cmd_selftest, &cmd_versions, &cmd_snapshot, &cmd_ibstat,   NULL,
};

/* With one of them closed, our next file would get the output or messages. */
static void reserve_standard_descriptors(void)
{
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_PATH);
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; commands[i]; i++)
		if (!strcmp(name, commands[i]->name))
			return commands[i];
	return NULL;
}

/* "help COMMAND" is that command's --help. Words after COMMAND are ignored. */
static int help(const char *topic)
{
	char word[] = HELP_COMMAND, option[] = "--help";
	char *argv[] = { word, option, NULL };
	const struct command *command = &cmd_list;

	if (topic && topic[0] != '-' && strcmp(topic, HELP_COMMAND))
		command = find_command(topic);
	if (command)
		return cli_run(command, 2, argv);
	if (!suggest_command(commands, topic))
		diag("'%s' is not a command; ibv_health help lists them",
		     topic);
	return EXIT_USAGE;
}

int main(int argc, char **argv)
{
	const struct command *command = argc > 1 ? find_command(argv[1]) : NULL;

#ifdef M_ARENA_MAX
	/* An arena for each thread wastes memory. One that exists would pass to the reading process. */
	mallopt(M_ARENA_MAX, 1);
#endif
	reserve_standard_descriptors();
	/* JSON, metrics and SVG are UTF-8, whatever the caller's locale is. */
	setlocale(LC_CTYPE, "C.UTF-8");
	trace_init();
	/* Lost output is then a failed write, with the command's own status. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	/* A health check must not show up in the table that it reports. */
	setenv("EFA_REPORT_VERSION", "monitor", 1);
	list_set_commands(commands);

	if (argc > 0 && !strcmp(basename(argv[0]), "ibstat"))
		return cli_run(&cmd_ibstat, argc, argv);
	if (command)
		return cli_run(command, argc - 1, argv + 1);
	if (argc > 1 && !strcmp(argv[1], HELP_COMMAND))
		return help(argv[2]);
	return cli_run(&cmd_list, argc, argv);
}
