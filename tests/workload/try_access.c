// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * try-access PID FILE OUTPUT: lists in OUTPUT what it is allowed of a test's own
 * process and file. It runs in the recorder's place, to show the unit's confinement.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

static void try_open(const char *word, int flags, const char *dir,
		     const char *name)
{
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s%s", dir, name);
	fd = open(path, flags);
	if (fd < 0)
		return;
	puts(word);
	close(fd);
}

int main(int argc, char **argv)
{
	char byte, process[32];
	struct iovec local = { &byte, 1 }, remote = { NULL, 1 };
	pid_t pid;

	if (argc != 4 || !freopen(argv[3], "w", stdout))
		errx(2, "usage: try-access PID FILE OUTPUT");
	pid = atoi(argv[1]);
	snprintf(process, sizeof(process), "/proc/%d/", pid);
	try_open("maps", O_RDONLY, process, "maps");
	try_open("fdinfo", O_RDONLY, process, "fdinfo/0");
	try_open("kmsg", O_RDONLY, "/dev/", "kmsg");
	try_open("kmsg-write", O_WRONLY, "/dev/", "kmsg");
	try_open("uverbs", O_RDWR, "/dev/", "infiniband/uverbs0");
	try_open("file", O_RDONLY, "", argv[2]);
	try_open("file-by-root", O_RDONLY, "/proc/1/root", argv[2]);
	try_open("environ", O_RDONLY, process, "environ");
	try_open("mem", O_RDONLY, process, "mem");
	try_open("fd", O_RDONLY, process, "fd");
	/* With leave, this fails only for its address. */
	if (process_vm_readv(pid, &local, 1, &remote, 1, 0) >= 0 ||
	    errno != EPERM)
		puts("process_vm_readv");
	if (!ptrace(PTRACE_SEIZE, pid, NULL, NULL))
		puts("ptrace");
	return 0;
}
