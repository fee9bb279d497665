// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * efa-sim: the control path of an EFA PCI function, for testing efa.ko and
 * libefa in an unmodified QEMU.
 *
 *	efa-sim STATE_DIR COUNT QEMU_COMMAND [ARG...]
 *
 * runs QEMU_COMMAND with the arguments for COUNT devices appended, serves the
 * devices until it ends, and exits with its status. Config space and BAR
 * accesses arrive from QEMU's x-pci-proxy-dev; DMA and MSI-X messages go back
 * over a qtest channel. The guest CPU waits for the reply to each access, so a
 * command is complete and logged before its doorbell write returns.
 *
 * Device N reads its settings from, and records to, STATE_DIR/N/. README.md
 * lists the files. Host and guest are little-endian x86-64.
 */
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim.h"

__attribute__((format(printf, 1, 2))) static char *format(const char *fmt, ...)
{
	va_list ap;
	char *s;

	va_start(ap, fmt);
	if (vasprintf(&s, fmt, ap) < 0)
		err(1, "vasprintf");
	va_end(ap);
	return s;
}

static void make_dir(const char *path)
{
	if (mkdir(path, 0777) && errno != EEXIST)
		err(1, "%s", path);
}

/* Returns our end of a new channel; only QEMU's end survives exec. */
static int channel(int *qemu_end)
{
	int fds[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds))
		err(1, "socketpair");
	*qemu_end = dup(fds[1]);
	if (*qemu_end < 0)
		err(1, "dup");
	close(fds[1]);
	return fds[0];
}

int main(int argc, char **argv)
{
	static struct dev devs[MAX_DEVS];
	const char *ram = getenv("EFA_SIM_RAM") ?: "1024M";
	int count = argc > 3 ? atoi(argv[2]) : 0;
	int qemu_ends[MAX_DEVS + 1], status, n = 0;
	char *args[argc + 2 * MAX_DEVS + 16];
	struct pollfd fds[MAX_DEVS];
	pid_t pid;

	if (count < 1 || count > MAX_DEVS)
		errx(2,
		     "usage: efa-sim STATE_DIR COUNT(1-%d) QEMU_COMMAND [ARG...]",
		     MAX_DEVS);
	make_dir(argv[1]);
	if (setenv("EFA_SIM_TSC_KHZ", format("%" PRIu64, tsc_khz()), 1))
		err(1, "setenv");
	dma_connect(channel(&qemu_ends[count]));

	for (int i = 3; i < argc; i++)
		args[n++] = argv[i];
#define OPTION(name, ...) \
	(args[n++] = format("%s", name), args[n++] = format(__VA_ARGS__))
	/* The proxy insists on RAM that has a file descriptor. */
	OPTION("-m", "%s", ram);
	OPTION("-object", "memory-backend-memfd,id=efa-ram,size=%s", ram);
	OPTION("-machine", "memory-backend=efa-ram");
	OPTION("-chardev", "socket,id=efa-dma,fd=%d", qemu_ends[count]);
	OPTION("-object", "qtest,id=efa-qtest,chardev=efa-dma,log=none");
	for (int i = 0; i < count; i++) {
		struct dev *d = &devs[i];

		d->index = i;
		d->fd = channel(&qemu_ends[i]);
		d->state_dir = format("%s/%d", argv[1], i);
		pci_reset(d);
		make_dir(d->state_dir);
		fclose(state_open(d, "admin.log", "w"));
		fclose(state_open(d, "host_info.log", "w"));
		fclose(state_open(d, "host_info.bin", "w"));
		fds[i] = (struct pollfd){ .fd = d->fd, .events = POLLIN };
		OPTION("-device", "x-pci-proxy-dev,id=efa%d,fd=%d,addr=%x", i,
		       qemu_ends[i], FIRST_SLOT + i);
	}
	args[n] = NULL;

	pid = fork();
	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		execvp(args[0], args);
		err(127, "%s", args[0]);
	}
	signal(SIGPIPE, SIG_IGN);
	for (int i = 0; i <= count; i++)
		close(qemu_ends[i]);

	for (int live = count; live;) {
		if (poll(fds, count, 50) < 0)
			err(1, "poll");
		for (int i = 0; i < count; i++) {
			if (fds[i].revents && !proxy_serve(&devs[i])) {
				fds[i].fd = -1;
				live--;
			}
			if (live == count)
				answer_if_due(&devs[i]);
		}
	}
	if (waitpid(pid, &status, 0) < 0)
		err(1, "waitpid");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
