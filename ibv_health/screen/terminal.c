// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Takes over the terminal on standard output, and gives it back as it was. */
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "screen/terminal.h"

/* The alternate screen, and no cursor. */
#define ENTER "\033[?1049h\033[?25l"
#define LEAVE "\033[?25h\033[?1049l"

static const struct {
	const char *bytes;
	enum terminal_input input;
} keys[] = {
	{ "q", INPUT_QUIT },
	{ "Q", INPUT_QUIT },
	{ "k", INPUT_UP },
	{ "\033[A", INPUT_UP },
	{ "\033OA", INPUT_UP },
	{ "j", INPUT_DOWN },
	{ "\033[B", INPUT_DOWN },
	{ "\033OB", INPUT_DOWN },
	{ "\033[5~", INPUT_PAGE_UP },
	{ "\033[6~", INPUT_PAGE_DOWN },
	{ " ", INPUT_PAGE_DOWN },
};

bool terminal_is_unicode(void)
{
	locale_t users = newlocale(LC_CTYPE_MASK, "", NULL);
	bool unicode = users && !strcmp(nl_langinfo_l(CODESET, users), "UTF-8");

	if (users)
		freelocale(users);
	return unicode;
}

void terminal_size(unsigned int *columns, unsigned int *lines)
{
	struct winsize size = {};

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	*columns = size.ws_col ?: 80;
	*lines = size.ws_row ?: 24;
}

static void enter(struct terminal *terminal)
{
	pid_t foreground = tcgetpgrp(STDIN_FILENO);
	struct termios keywise;

	/* From the background, touching the terminal would stop us. */
	if (terminal->key_fd < 0 &&
	    (foreground < 0 || foreground == getpgrp()) &&
	    !tcgetattr(STDIN_FILENO, &terminal->saved))
		terminal->key_fd = STDIN_FILENO;
	if (terminal->key_fd >= 0) {
		keywise = terminal->saved;
		keywise.c_lflag &= ~(ICANON | ECHO);
		keywise.c_cc[VMIN] = 1;
		keywise.c_cc[VTIME] = 0;
		tcsetattr(terminal->key_fd, TCSANOW, &keywise);
	}
	fputs(ENTER, stdout);
}

static void leave(struct terminal *terminal)
{
	fputs(LEAVE, stdout);
	fflush(stdout);
	if (terminal->key_fd >= 0)
		tcsetattr(terminal->key_fd, TCSANOW, &terminal->saved);
	terminal->key_fd = -1;
}

void terminal_open(struct terminal *terminal)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGWINCH);
	sigaddset(&set, SIGTSTP);
	sigaddset(&set, SIGCONT);
	sigprocmask(SIG_BLOCK, &set, NULL);
	terminal->signal_fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
	if (terminal->signal_fd < 0)
		die("cannot wait for signals");
	terminal->key_fd = -1;
	enter(terminal);
}

static void suspend(struct terminal *terminal)
{
	sigset_t set;

	leave(terminal);
	sigemptyset(&set);
	sigaddset(&set, SIGTSTP);
	raise(SIGTSTP);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	sigprocmask(SIG_BLOCK, &set, NULL);
	enter(terminal);
}

/* Reads byte by byte, so that keys which arrive together are all seen. */
static enum terminal_input read_key(struct terminal *terminal)
{
	struct pollfd typed = { .fd = terminal->key_fd, .events = POLLIN };
	char bytes[8] = "";

	for (size_t len = 0; len < sizeof(bytes) - 1; len++) {
		bool may_match = false;

		if (poll(&typed, 1, 0) <= 0)
			break;
		if (read(typed.fd, bytes + len, 1) != 1)
			return INPUT_QUIT;
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
			if (!strcmp(keys[i].bytes, bytes))
				return keys[i].input;
			may_match |= !strncmp(keys[i].bytes, bytes, len + 1);
		}
		if (!may_match)
			break;
	}
	return INPUT_NONE;
}

enum terminal_input terminal_input(struct terminal *terminal)
{
	struct signalfd_siginfo info;

	while (read(terminal->signal_fd, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGTSTP)
			suspend(terminal);
		else if (info.ssi_signo == SIGCONT)
			enter(terminal);
	}
	return read_key(terminal);
}

void terminal_close(struct terminal *terminal)
{
	leave(terminal);
	close(terminal->signal_fd);
}
