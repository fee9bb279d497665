// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * race RUNS COMMAND... [--versus COMMAND...]...
 *
 * Runs the commands in turn, so that they share the machine's moods, and prints
 * for each its median wall time in ms and its peak memory in KiB. Each must exit
 * with 0, or with no more than RACE_STATUS.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	MAX_COMMANDS = 8,
	MAX_RUNS = 1000
};

static struct {
	char **argv;
	double ms[MAX_RUNS];
	long kib;
} commands[MAX_COMMANDS];

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double run(char **argv, long *kib)
{
	double start = now_ms();
	struct rusage usage;
	pid_t child = fork();
	int status;

	if (!child) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(argv[0], argv);
		err(127, "%s", argv[0]);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0)
		err(1, "%s", argv[0]);
	if (!WIFEXITED(status) ||
	    WEXITSTATUS(status) >
		    strtol(getenv("RACE_STATUS") ?: "0", NULL, 10))
		errx(1, "%s failed, so its time means nothing", argv[0]);
	if (usage.ru_maxrss > *kib)
		*kib = usage.ru_maxrss;
	return now_ms() - start;
}

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

int main(int argc, char **argv)
{
	long runs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	int count = 0;

	if (runs < 1 || runs > MAX_RUNS)
		errx(2, "usage: race RUNS COMMAND... [--versus COMMAND...]...");
	for (int i = 1; i + 1 < argc && count < MAX_COMMANDS; i++) {
		if (i == 1 || !strcmp(argv[i], "--versus")) {
			argv[i] = NULL;
			commands[count++].argv = &argv[i + 1];
		}
	}
	for (int i = 0; i < count; i++)
		if (!commands[i].argv[0])
			errx(2, "a command is empty");
	for (int round = 0; round < runs; round++)
		for (int i = 0; i < count; i++)
			commands[i].ms[round] =
				run(commands[i].argv, &commands[i].kib);
	for (int i = 0; i < count; i++) {
		qsort(commands[i].ms, runs, sizeof(double), compare);
		printf("%.2f %ld\n", commands[i].ms[runs / 2], commands[i].kib);
	}
	return 0;
}
