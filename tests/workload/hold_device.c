// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * hold-device DEVICE [fork|thread]: opens it, prints "ready PID" and waits to
 * be killed. With "fork" a child that inherits the context prints that; with
 * "thread" the first thread ends and another one stays.
 */
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <signal.h>
#include <unistd.h>

#include "../vm/open_device.h"

static void *stay(void *unused)
{
	for (;;)
		pause();
	return unused;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 2 ? argv[2] : "";
	pthread_t thread;

	if (argc < 2)
		errx(2, "usage: hold-device DEVICE [fork|thread]");
	open_device(argv[1]);
	if (!strcmp(mode, "fork") && fork())
		stay(NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	printf("ready %d\n", getpid());
	fflush(stdout);
	if (!strcmp(mode, "thread") &&
	    !pthread_create(&thread, NULL, stay, NULL))
		pthread_exit(NULL);
	stay(NULL);
}
