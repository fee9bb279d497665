/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Takes over the terminal on standard output, and gives it back as it was. */
#ifndef IBV_HEALTH_SCREEN_TERMINAL_H
#define IBV_HEALTH_SCREEN_TERMINAL_H

#include <stdbool.h>
#include <termios.h>

struct terminal {
	int signal_fd;
	int key_fd; /* -1 unless we are in the foreground of a terminal */
	struct termios saved;
};

enum terminal_input {
	INPUT_NONE, /* but the screen may need drawing */
	INPUT_QUIT,
	INPUT_UP,
	INPUT_DOWN,
	INPUT_PAGE_UP,
	INPUT_PAGE_DOWN,
};

bool terminal_is_unicode(void);
void terminal_size(unsigned int *columns, unsigned int *lines);

void terminal_open(struct terminal *terminal);
/* Call it when either descriptor can be read. It handles Ctrl-Z itself. */
enum terminal_input terminal_input(struct terminal *terminal);
void terminal_close(struct terminal *terminal);

#endif
