// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * hold-device DEVICE [fork|thread|helper]: opens it, prints "ready PID" and waits
 * to be killed. With "fork" a child that inherits the context prints that; with
 * "thread" the first thread ends and another one stays; with "helper" a second
 * thread opens it, and ends at SIGUSR1.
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

static void say_ready(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	printf("ready %d\n", getpid());
	fflush(stdout);
}

static sigset_t usr1;

static void *help(void *device)
{
	int received;

	open_device(device);
	say_ready();
	sigwait(&usr1, &received);
	return NULL;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 2 ? argv[2] : "";
	pthread_t thread;

	if (argc < 2)
		errx(2, "usage: hold-device DEVICE [fork|thread|helper]");
	if (!strcmp(mode, "helper")) {
		sigemptyset(&usr1);
		sigaddset(&usr1, SIGUSR1);
		pthread_sigmask(SIG_BLOCK, &usr1, NULL);
		if (pthread_create(&thread, NULL, help, argv[1]))
			errx(1, "cannot start a thread");
		stay(NULL);
	}
	open_device(argv[1]);
	if (!strcmp(mode, "fork") && fork())
		stay(NULL);
	say_ready();
	if (!strcmp(mode, "thread") &&
	    !pthread_create(&thread, NULL, stay, NULL))
		pthread_exit(NULL);
	stay(NULL);
}
