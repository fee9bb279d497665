/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Tells a terminal that understands escape sequences. */
#ifndef IBV_HEALTH_BASE_TTY_H
#define IBV_HEALTH_BASE_TTY_H

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

static inline bool tty_is_usable(int fd)
{
	return isatty(fd) && !text_equal(getenv("TERM"), "dumb");
}

#endif
