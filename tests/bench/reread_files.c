// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * reread-files MS FILE...
 *
 * The floor for a sample: keeps the files open, reads each once every so many
 * milliseconds, and does no more. It prints a dot for each round.
 */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	long ms = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	struct timespec interval = { ms / 1000, ms % 1000 * 1000000 };
	int timer = timerfd_create(CLOCK_MONOTONIC, 0);
	int *fds = calloc(argc, sizeof(*fds));
	char value[4096];

	if (ms < 1 || !fds)
		errx(2, "usage: reread-files MS FILE...");
	for (int i = 2; i < argc; i++) {
		fds[i] = open(argv[i], O_RDONLY);
		if (fds[i] < 0)
			err(1, "%s", argv[i]);
	}
	timerfd_settime(timer, 0, &(struct itimerspec){ interval, interval },
			NULL);
	while (read(timer, value, sizeof(value)) > 0 &&
	       write(STDOUT_FILENO, ".", 1) > 0)
		for (int i = 2; i < argc; i++)
			if (pread(fds[i], value, sizeof(value), 0) < 0)
				err(1, "%s", argv[i]);
	err(1, "cannot keep time");
}
