/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The signals that ask a program to end, as a descriptor to wait on. */
#ifndef IBV_HEALTH_BASE_SIGNALS_H
#define IBV_HEALTH_BASE_SIGNALS_H

#include <signal.h>
#include <sys/signalfd.h>

#include "base/alloc.h"

static inline int catch_ending_signals(sigset_t *mask_before)
{
	struct sigaction hangup;
	sigset_t set;
	int fd;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGQUIT);
	/* Under nohup it stays ignored. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	sigprocmask(SIG_BLOCK, &set, mask_before);
	fd = signalfd(-1, &set, SFD_CLOEXEC);
	if (fd < 0)
		die("cannot wait for signals");
	return fd;
}

#endif
