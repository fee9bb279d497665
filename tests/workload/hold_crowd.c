// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * hold-crowd COUNT: so many children each open every device. It prints "ready PID"
 * once all have, and they end with it.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <infiniband/verbs.h>

static void __attribute__((noreturn))
hold(struct ibv_device **devices, int done)
{
	char failed = 0;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (; *devices && !failed; devices++)
		failed = ibv_open_device(*devices) ? 0 : 1;
	if (write(done, &failed, 1) != 1)
		_exit(1);
	for (;;)
		pause();
}

int main(int argc, char **argv)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	char failed;
	int done[2];

	if (argc != 2 || !devices || pipe(done))
		errx(2, "usage: hold-crowd COUNT");
	for (int left = atoi(argv[1]); left > 0; left--) {
		pid_t child = fork();

		if (!child)
			hold(devices, done[1]);
		if (child < 0 || read(done[0], &failed, 1) != 1 || failed)
			errx(1, "cannot start %d more holders", left);
	}
	printf("ready %d\n", getpid());
	fflush(stdout);
	pause();
	return 0;
}
